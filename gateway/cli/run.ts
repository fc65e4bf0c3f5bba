import { z } from "zod";
import { messageOf } from "../../runtime/core/errors.ts";
import { withoutCompiling } from "../loading.ts";
import { printable } from "./output.ts";

// Compiling a schema costs more than it ever saves here.
z.config({ jitless: true });

// A plain `foyer start` has nothing to parse, so the service never loads the other commands.
const isPlainStart = process.argv.slice(2).join(" ") === "start";
const running = isPlainStart
  ? withoutCompiling(() => import("./start.ts")).then(({ start }) => start())
  : import("./program.ts").then(({ runProgram }) => runProgram());
running.catch((error: unknown) => {
  process.stderr.write(`${printable(messageOf(error))}\n`);
  process.exit(1);
});
