import { createInterface } from "node:readline";
import type { Command } from "commander";
import type { FoyerClient, Operations } from "../../../desktop-lite/client/client.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { checklistOf } from "../../../runtime/core/turns/progress.ts";
import { collect, readAttachments, withGateway } from "../../cli/gateway-client.ts";
import { print, printable, wantsJson } from "../../cli/output.ts";
import { isBareStop } from "../../ingress/routing.ts";
import { describeApproval } from "../permissions/cli.ts";

type Request = Operations["run"]["input"];
type Result = Operations["run"]["output"];

interface ChatOptions {
  session: string;
  workspace?: string;
  agent?: string;
  model?: string;
  file?: string[];
  wait?: true;
}

export function addChatCommand(program: Command): void {
  program
    .command("chat")
    .description("talk to the agent: one message, or without one, a line at a time")
    .argument("[message...]")
    .option("--session <id>", "the conversation to go on with", "terminal")
    .option("--workspace <id>", "a workspace other than the default one")
    .option("--agent <name>", "builtin, codex or claude-code")
    .option("--model <id>", "a key of `models` in foyer.yaml")
    .option("--file <path>", "attach a file to the first message; may be repeated", collect)
    .option("--wait", "if the task has to wait, as for an approval, print what follows")
    .action((words: string[], options: ChatOptions, command: Command) => {
      const first = {
        session_id: options.session,
        workspace_id: options.workspace,
        provider_id: options.agent,
        model_id: options.model,
        attachments: readAttachments(options.file),
      };
      const json = wantsJson(command);
      return withGateway((client) =>
        words.length > 0
          ? askOnce(client, { ...first, instruction: words.join(" ") }, json, options.wait === true)
          : converse(client, first, json),
      );
    });
}

async function askOnce(client: FoyerClient, request: Request, json: boolean, waits: boolean): Promise<void> {
  let result: Result | undefined = await ask(client, request, json);
  if (waits && result.approval_id) result = await awaitDecision(client, result.approval_id, json);
  if (!result || isFailure(result)) throw new Refusal(endOf(result));
}

function endOf(result: Result | undefined): string {
  return result?.status === "failed" ? result.text : "Stopped.";
}

function isFailure({ status }: Result): boolean {
  return status === "failed" || status === "cancelled";
}

/** Prints what follows a parked turn, through any further approvals. Undefined when one is cancelled. */
async function awaitDecision(
  client: FoyerClient,
  id: string,
  json: boolean,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  for (;;) {
    const { state, result } = await client.call("getApproval", { id, wait: 120 }, signal);
    if (state === "cancelled") return undefined;
    if (!result) continue;

    // The cursor is on a prompt's line, so start a new one.
    if (process.stdout.isTTY && !json) print("");
    await printResult(client, result, "", json);
    return result.approval_id ? awaitDecision(client, result.approval_id, json, signal) : result;
  }
}

/** Prints what `shown` lacks of an answer. Telling of a failure is left to the caller. */
async function printResult(client: FoyerClient, result: Result, shown: string, json: boolean): Promise<void> {
  const { text, approval_id: id } = result;
  if (json) print(JSON.stringify(result));
  else if (!isFailure(result)) print(text.startsWith(shown) ? text.slice(shown.length) : `\n${text}`);
  else if (shown) print("");
  const approval = id && !json && (await client.call("getApproval", { id }));
  if (approval && !approval.connect && !approval.waits_for)
    print(`\n${describeApproval(approval)}\nSend /approve ${id} or /deny ${id}.`);
}

async function converse(
  client: FoyerClient,
  first: Omit<Request, "instruction">,
  json: boolean,
): Promise<void> {
  await client.call("getStatus", {});
  const isTerminal = process.stdin.isTTY === true;
  if (isTerminal)
    print(
      "Send /help for the commands. A line typed meanwhile steers an answer, Ctrl-C stops it, and Ctrl-D leaves.",
    );

  const lines = createInterface({
    input: process.stdin,
    output: isTerminal ? process.stdout : undefined,
    prompt: "\n> ",
  });
  const closed = new AbortController();
  let isAnswering = false;
  lines.on("close", () => closed.abort());
  lines.on("SIGINT", () => {
    if (!isAnswering) return lines.close();
    const { session_id, workspace_id } = first;
    client.call("run", { instruction: "/stop", session_id, workspace_id }).catch(() => lines.close());
  });

  function tellEnd(result: Result | undefined): void {
    if (result && isFailure(result) && !json) print(endOf(result));
    if (!closed.signal.aborted) lines.prompt(true);
  }

  let request = first;
  let lastTurn: number | null = null;
  function follow(result: Result): void {
    lastTurn = result.turn_id;
    tellEnd(result);
    // The chat stays usable meanwhile, also for deciding. If the wait fails, the next message says why.
    if (result.approval_id)
      awaitDecision(client, result.approval_id, json, closed.signal).then(tellEnd, () => {});
  }
  async function answer(instruction: string): Promise<void> {
    isAnswering = true;
    const result = await ask(client, { ...request, instruction }, json).finally(() => {
      isAnswering = false;
    });
    request = { ...first, attachments: [] };
    follow(result);
  }
  /** Its answer is the one that is being printed, unless it came too late for that. */
  async function steer(instruction: string, steered: Promise<void>): Promise<void> {
    const result = await client.call("run", { ...first, attachments: [], instruction, steer: true });
    // The answer that a stop has ended says so itself.
    if (result.turn_id === null && !isBareStop(instruction.replace(/^[/!]/, "")))
      await printResult(client, result, "", json);
    await steered;
    if (result.turn_id === null || result.turn_id === lastTurn) return;
    await printResult(client, result, "", json);
    follow(result);
  }

  let answering = Promise.resolve();
  lines.prompt();
  for await (const instruction of lines) {
    if (!instruction.trim()) tellEnd(undefined);
    else if (isAnswering) answering = steer(instruction, answering);
    else answering = answer(instruction);
    // Piped lines are separate requests.
    if (isTerminal) answering.catch(() => lines.close());
    else await answering;
  }
  await answering;
}

/** Prints an answer. A person who is watching sees it grow, and sees the task's checklist and steps. */
async function ask(client: FoyerClient, request: Request, json: boolean): Promise<Result> {
  const isLive = process.stdout.isTTY && !json;
  let [shown, printed, isMidLine] = ["", "", false];
  let status: string[] = [];
  function note(line: string): void {
    print(`${isMidLine ? "\n" : ""}${line}`);
    isMidLine = false;
  }
  for await (const event of client.stream("run", request)) {
    if (event.type === "error") throw new Refusal(event.error);
    if (event.type === "result") {
      if (isMidLine && !shown) print("");
      await printResult(client, event.result, shown, json);
      return event.result;
    }
    if (!isLive) continue;
    if (event.type === "text") {
      // After a restart, what still holds of the text comes again.
      if (shown || !printed.startsWith(event.delta)) process.stdout.write(printable(event.delta));
      [shown, printed, isMidLine] = [shown + event.delta, "", true];
    } else if (event.type === "restart") {
      if (event.retry) note("(starting over)");
      [shown, printed] = ["", event.retry ? "" : shown];
    } else if (event.type === "progress") {
      const now = [...checklistOf(event.plan), ...(event.step ? [`(${event.step}…)`] : [])];
      for (const line of now.filter((line) => !status.includes(line))) note(line);
      status = now;
    }
  }
  throw new Refusal("The connection to Foyer ended before the answer did.");
}
