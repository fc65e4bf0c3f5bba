import { type Command, InvalidArgumentError, Option } from "commander";
import type { FoyerClient, Operations } from "../../../desktop-lite/client/client.ts";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { counted, grouped } from "../../../runtime/core/text.ts";
import { withGateway } from "../../cli/gateway-client.ts";
import { commandNamed, show, timeOf, wantsJson } from "../../cli/output.ts";

type Import = Operations["importHistory"];
type Progress = Extract<Import["event"], { type: "progress" }>;

const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\u001b[K";

export function addImportCommand(program: Command): void {
  const chats = commandNamed(program, "chats");
  chats
    .command("import")
    .description("import a listened group's past, where the platform has a history")
    .argument("<address>", "CHANNEL:CHAT")
    .option("--days <count>", "how far back (default: 30)", wholeNumber)
    .addOption(new Option("--since <date>", "from this day on, such as 2026-03-08").conflicts("days"))
    .action(async (address: string, { days, since }: Omit<Import["input"], "address">, command: Command) => {
      const isWatched = process.stderr.isTTY && !wantsJson(command);
      const draw = (line: string): void => void (isWatched && process.stderr.write(CLEAR_LINE + line));
      const result = await withGateway((client) => follow(client, { address, days, since }, draw)).finally(
        () => draw(""),
      );
      show(
        command,
        result,
        ({ imported, skipped, since }) =>
          `Imported ${counted(imported, "message")} since ${timeOf(since)}, and skipped ${grouped(skipped)}.`,
      );
    });
}

async function follow(
  client: FoyerClient,
  request: Import["input"],
  draw: (line: string) => void,
): Promise<Import["output"]> {
  for await (const event of client.stream("importHistory", request)) {
    if (event.type === "error") throw new Refusal(event.error);
    if (event.type === "result") return event.result;
    draw(bar(event));
  }
  throw new Refusal("The connection to Foyer ended before the import did. Run it again.");
}

function bar({ done, imported, wait_ms }: Progress): string {
  const filled = "#".repeat(Math.floor(done * BAR_WIDTH)).padEnd(BAR_WIDTH, ".");
  const wait = wait_ms === undefined ? "" : `, waiting ${Math.ceil(wait_ms / SECOND_MS)} s`;
  return `[${filled}] ${Math.floor(done * 100)}%  ${counted(imported, "message")}${wait}`;
}

function wholeNumber(typed: string): number {
  if (!/^\d+$/.test(typed)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(typed);
}
