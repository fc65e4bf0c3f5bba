import type { Command } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { call } from "../../cli/gateway-client.ts";
import { show, table, timeOf } from "../../cli/output.ts";

type Status = Operations["getStatus"]["output"];

export function addStatusCommands(program: Command): void {
  program
    .command("status")
    .description("show the channels, the queues, and whatever needs an owner")
    .action(async (_options, command: Command) => show(command, await call("getStatus", {}), describe));

  const outbox = program.command("outbox").description("deal with messages that a platform refused");
  outbox
    .command("list", { isDefault: true })
    .description("list them")
    .action(async (_options, command: Command) => {
      const { undelivered } = await call("getStatus", {});
      show(command, undelivered, (items) => table(undeliveredRows(items)) || "Nothing is undelivered.");
    });
  outbox
    .command("retry <id>")
    .description("send one again")
    .action(async (id: string, _options, command: Command) => {
      show(command, await call("retryUndelivered", { id: Number(id) }), () => "It is queued again.");
    });
  outbox
    .command("dismiss <id>")
    .description("give one up")
    .action(async (id: string, _options, command: Command) => {
      show(command, await call("dismissUndelivered", { id: Number(id) }), () => "Dismissed.");
    });
}

function describe(status: Status): string {
  const { version, started_at, models, channels, turns, waiting, requests, undelivered, claim_code } = status;
  const channelRows = channels.map(({ id, state, since, bot, problem, warnings }) => [
    id,
    state === "connected" ? `connected as ${bot}` : `${state} since ${timeOf(since)}`,
    [problem ?? "", ...warnings].join(" "),
  ]);

  return [
    `Foyer ${version}, running since ${timeOf(started_at)}\n` +
      `Models: ${models.join(", ") || "none"}\n` +
      `Turns: ${turns.running} running, ${turns.queued} queued, ${turns.parked} waiting for approval (foyer approvals) or a sign-in`,
    part("Channels", channelRows) || "No channel is set up yet. `foyer setup` adds one.",
    part(
      "Being delivered",
      waiting.map(({ chat, count, problem }) => [chat, String(count), problem ?? ""]),
    ),
    part("Undelivered (foyer outbox retry ID)", undeliveredRows(undelivered)),
    part(
      "Waiting to be let in (foyer people admit CODE, foyer chats approve CODE)",
      requests.map(({ code, kind, address, name }) => [code, kind, address, name]),
    ),
    part(
      "Recent warnings",
      status.warnings.map(({ at, text }) => [timeOf(at), text]),
    ),
    claim_code && `To become the owner, send this to the bot in a direct chat: !claim ${claim_code}`,
    ...status.problems,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function part(title: string, rows: string[][]): string {
  return rows.length > 0 ? `${title}\n${table(rows, "  ")}` : "";
}

function undeliveredRows(items: Status["undelivered"]): string[][] {
  return items.map(({ id, created_at, chat, problem }) => [String(id), timeOf(created_at), chat, problem]);
}
