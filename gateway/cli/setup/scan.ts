import { createInterface } from "node:readline/promises";
import { renderUnicodeCompact } from "uqr";
import { openNetwork } from "../../../channels/network.ts";
import type { Scanner } from "../../../channels/port.ts";
import { PLATFORMS } from "../../../channels/registry.ts";
import { MINUTE_MS } from "../../../runtime/core/clock.ts";
import { messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { printable } from "../output.ts";
import type { Draft, Values } from "./draft.ts";

const PATIENCE_MS = 10 * MINUTE_MS;
const WHITE_ON_BLACK = "\x1b[38;5;231;48;5;16m";
const RESET = "\x1b[0m";

/** On standard error, which leaves standard output to `--json`. */
const terminal: Scanner = {
  show(url) {
    process.stderr.write(
      `\n${drawn(url)}\n\nScan that code. If it does not show well, open ${printable(url)}\n`,
    );
  },
  tell(news) {
    process.stderr.write(`${printable(news)}\n`);
  },
  async ask(question) {
    const lines = createInterface({ input: process.stdin, output: process.stderr });
    const ended = new Promise<never>((_, reject) =>
      lines.once("close", () => reject(new Refusal("The scan needs an answer. Run it in a terminal."))),
    );
    try {
      return (await Promise.race([lines.question(`${printable(question)} `), ended])).trim();
    } finally {
      lines.close();
    }
  },
};

/** Sets a channel up by a QR code. Whoever scans it becomes an owner. */
export async function scanChannel(draft: Draft, id: string, type: string, values: Values): Promise<void> {
  const platform = PLATFORMS.get(type);
  if (!platform?.scan) {
    const having = [...PLATFORMS].filter(([, { scan }]) => scan).map(([name]) => name);
    throw new Refusal(`A QR code can set up: ${having.join(", ")}.`);
  }

  const config = draft.config();
  const existing = config.channels.find(
    (channel) => channel.id === id.toLowerCase() && channel.type === type,
  );
  const given = platform.settings.partial().safeParse(values);
  if (given.error)
    throw new Refusal(
      given.error.issues.map(({ path, message }) => `${path.join(".")} ${message}`).join(" "),
    );
  const typed = Object.entries(given.data).filter(([key]) => values[key] !== undefined);

  const network = await openNetwork(existing ? existing.proxy : config.web.proxy);
  const { settings, userId } = await platform
    .scan(
      { ...existing?.settings, ...Object.fromEntries(typed) },
      network,
      terminal,
      AbortSignal.timeout(PATIENCE_MS),
    )
    .catch((error: unknown) => Promise.reject(new Refusal(messageOf(error))));
  draft.setChannel(id, type, { ...values, ...settings });
  if (userId) draft.addOwner(id, userId);
}

/** The blocks are the code's light parts, so it sets its own colours: on a light theme it would be a negative. */
function drawn(url: string): string {
  return renderUnicodeCompact(url, { border: 2 })
    .split("\n")
    .map((row) => WHITE_ON_BLACK + row + RESET)
    .join("\n");
}
