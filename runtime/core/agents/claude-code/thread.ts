import { randomUUID } from "node:crypto";
import { z } from "zod";
import { say } from "../../language/phrases.ts";
import type { Child } from "../cli/child.ts";
import type { CliThread, Report, ThreadHost, ThreadSetup } from "../cli/driver.ts";
import { CliFailure } from "../cli/failure.ts";
import type { Installation } from "../cli/installation.ts";
import type { AssistantLine, Content, Line, UserLine } from "../cli/lines.ts";
import { argumentsFor, SERVER, variablesFor } from "./lockdown.ts";

const envelope = z.looseObject({ type: z.string(), subtype: z.string().optional() });
const init = z.object({ tools: z.array(z.string()) });
const result = z.object({
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).default([]),
  api_error_status: z.number().nullish(),
});
const controlResponse = z.object({
  response: z.object({ request_id: z.string(), error: z.string().optional() }),
});
const mcpMessage = z.object({
  id: z.unknown().optional(),
  method: z.string().optional(),
  params: z
    .object({
      protocolVersion: z.string().optional(),
      _meta: z.object({ "claudecode/toolUseId": z.string().optional() }).optional(),
    })
    .optional(),
});
const controlRequest = z.object({
  request_id: z.string(),
  request: z.object({ subtype: z.string(), message: z.unknown().optional() }),
});

/** One process of Claude Code, over its stream-json protocol. */
export class ClaudeThread implements CliThread {
  private readonly stream = new MessageStream();
  private child: Child | undefined;
  private isClosed = false;
  /** Set while Claude Code loads an old message, which it confirms with a `result`. */
  private onTakenIn: (() => void) | undefined;

  constructor(
    private readonly installation: Installation,
    private readonly setup: ThreadSetup,
    private readonly host: ThreadHost,
  ) {}

  async start(lines: readonly Line[]): Promise<void> {
    const { model, instructions } = this.setup;
    await this.installation.check(model);
    if (this.isClosed) return;
    const child = this.installation.start(argumentsFor(model), model, () => variablesFor(model), {
      message: (message) => this.read(message),
      broken: (error) => this.host.report({ type: "broken", error }),
    });
    this.child = child;
    // Sent over the pipe, since every user of the machine can read a process's arguments.
    const request = { subtype: "initialize", sdkMcpServers: [SERVER], systemPrompt: [instructions] };
    await child.request((id) => ({ type: "control_request", request_id: id, request }));

    for (const line of lines) {
      if (line.role === "assistant") child.send(assistantMessage(line));
      else if (line === lines.at(-1)) child.send(userMessage(line));
      else {
        // It queues the user's messages but not the assistant's, so without the wait they would change places.
        child.send({ ...userMessage(line), shouldQuery: false });
        await new Promise<void>((resolve) => {
          this.onTakenIn = resolve;
        });
        this.onTakenIn = undefined;
      }
    }
  }

  async say(line: UserLine): Promise<void> {
    this.child?.send(userMessage(line));
  }

  close(): void {
    this.isClosed = true;
    this.child?.close();
  }

  private read(json: unknown): void {
    const message = envelope.parse(json);
    if (message.type === "stream_event") this.host.report(this.stream.read(message.event));
    else if (message.type === "result") this.endTurn(result.parse(message));
    else if (message.type === "control_request") this.serve(controlRequest.parse(message));
    else if (message.subtype === "init") this.checkTools(init.parse(message).tools);
    else if (message.type === "control_response") {
      const { request_id, error } = controlResponse.parse(message).response;
      this.child?.settle(request_id, undefined, error);
    }
  }

  private endTurn({ is_error, result: said, errors, api_error_status }: z.infer<typeof result>): void {
    // A 401 too has the subtype "success".
    if (is_error) {
      const message = (said ?? errors.join(" ")).replace(/^API Error: (\d{3} )?/, "");
      this.host.report({ type: "refused", message, statusCode: api_error_status ?? undefined });
    } else if (this.onTakenIn) this.onTakenIn();
    else this.host.report({ type: "ended" });
  }

  /** A Claude Code release that ignores the lock-down is stopped before its model can answer. */
  private checkTools(names: readonly string[]): void {
    const own = names.filter((name) => !this.setup.tools.some((tool) => tool.name === name));
    if (own.length === 0) return;
    const { name, driver } = this.installation;
    const what = say`keeps tools of its own (${own.slice(0, 3).join(", ")}); an owner should install version ${driver.minVersion}`;
    throw new CliFailure("final", name, what);
  }

  private serve({ request_id, request }: z.infer<typeof controlRequest>): void {
    const respond = (response: object): void =>
      this.child?.send({ type: "control_response", response: { request_id, ...response } });
    if (request.subtype !== "mcp_message") {
      respond({ subtype: "error", error: "Foyer does not offer this." });
      return;
    }
    const message = mcpMessage.parse(request.message);
    void this.mcpResult(message).then((result) =>
      respond({ subtype: "success", response: { mcp_response: { jsonrpc: "2.0", id: message.id, result } } }),
    );
  }

  private async mcpResult({ method, params }: z.infer<typeof mcpMessage>): Promise<object> {
    switch (method) {
      case "initialize": {
        const serverInfo = { name: SERVER, version: this.installation.deps.version };
        return { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo };
      }
      case "tools/list":
        return { tools: this.setup.tools };
      case "tools/call": {
        const { text, images, isError } = await this.host.resultOf(
          params?._meta?.["claudecode/toolUseId"] ?? "",
        );
        const pictures = images.map(({ mediaType, data }) => ({ type: "image", mimeType: mediaType, data }));
        return { content: [{ type: "text", text }, ...pictures], isError };
      }
      default:
        return {};
    }
  }
}

/** `client_composed` keeps `@path` from bringing in a file, and a leading slash from being a command. */
function userMessage(line: Exclude<Line, AssistantLine>): object {
  const content =
    line.role === "user"
      ? blocksOf(line)
      : line.results.map((result) => ({
          type: "tool_result",
          tool_use_id: result.callId,
          content: blocksOf(result),
          is_error: result.isError,
        }));
  return { type: "user", message: { role: "user", content }, client_composed: true };
}

function assistantMessage({ text, calls }: AssistantLine): object {
  const content = [
    ...blocksOf({ text, images: [] }),
    ...calls.map((call) => ({ type: "tool_use", ...call })),
  ];
  return { type: "assistant", message: { id: randomUUID(), type: "message", role: "assistant", content } };
}

function blocksOf({ text, images }: Content): object[] {
  return [
    ...(text.trim() ? [{ type: "text", text }] : []),
    ...images.map(({ mediaType, data }) => ({
      type: "image",
      source: { type: "base64", media_type: mediaType, data },
    })),
  ];
}

const count = z.number().nullish();
const usage = z
  .object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  })
  .optional();

const typed = z.object({ type: z.string() });
const messageStart = z.object({ message: z.object({ usage }) });
const messageDelta = z.object({ delta: z.object({ stop_reason: z.string().nullish() }), usage });
const blockStart = z.object({
  content_block: z.object({ type: z.string(), id: z.string().default(""), name: z.string().default("") }),
});
const blockDelta = z.object({
  index: z.number(),
  delta: z.object({ text: z.string().optional(), partial_json: z.string().default("") }),
});

const WORKING: Report = { type: "working" };

/** Reads the Messages API's events, which Claude Code passes on as they come. */
export class MessageStream {
  private messages = 0;
  private isInMessage = false;
  private used: Record<string, number> = {};
  private stopReason: string | null | undefined;
  private call: { id: string; name: string; input: string } | undefined;

  read(event: unknown): Report {
    switch (typed.parse(event).type) {
      case "message_start":
        return this.begin(messageStart.parse(event).message.usage);
      case "content_block_start": {
        const { type, id, name } = blockStart.parse(event).content_block;
        this.call = type === "tool_use" ? { id, name, input: "" } : undefined;
        return WORKING;
      }
      case "content_block_delta": {
        const { index, delta } = blockDelta.parse(event);
        if (this.call) this.call.input += delta.partial_json;
        return delta.text ? { type: "text", block: `${this.messages} ${index}`, delta: delta.text } : WORKING;
      }
      case "content_block_stop":
        return this.call ? { type: "call", call: this.call } : WORKING;
      case "message_delta": {
        const { delta, usage } = messageDelta.parse(event);
        this.stopReason = delta.stop_reason;
        this.note(usage);
        return WORKING;
      }
      case "message_stop":
        return this.end();
      default:
        return WORKING;
    }
  }

  private begin(reported: z.infer<typeof usage>): Report {
    const wasInMessage = this.isInMessage;
    this.messages++;
    this.isInMessage = true;
    this.stopReason = undefined;
    this.used = {};
    this.note(reported);
    return wasInMessage ? { type: "retrying" } : WORKING;
  }

  private end(): Report {
    // A stream that breaks off gets its `message_stop` from Claude Code, but no reason.
    if (!this.stopReason) return { type: "refused", message: "the stream ended", statusCode: undefined };
    const { input_tokens = 0, cache_creation_input_tokens = 0, output_tokens: output = 0 } = this.used;
    const cached = this.used.cache_read_input_tokens ?? 0;
    this.isInMessage = false;
    const tokens = {
      input: input_tokens + cache_creation_input_tokens + cached,
      cached,
      cacheWritten: cache_creation_input_tokens,
      output,
    };
    return { type: "answered", tokens, cutOff: this.stopReason === "max_tokens" };
  }

  /** Each figure is a total so far. */
  private note(reported: z.infer<typeof usage>): void {
    for (const [key, value] of Object.entries(reported ?? {})) if (value) this.used[key] = value;
  }
}
