// Reads a request of any of the three APIs into one shape, and refuses what the real ones refuse.
import type { IncomingHttpHeaders } from "node:http";

export type Api = "openai" | "openai-responses" | "anthropic";

interface ModelMessage {
  role: "user" | "assistant" | "tool";
  text: string;
  /** As data URLs. */
  images: string[];
  calls: { id: string; name: string; input: unknown }[];
  callId?: string;
}

export interface ModelRequest {
  api: Api;
  model: string;
  system: string;
  messages: ModelMessage[];
  tools: string[];
  /** The newest user message without Foyer's heading. One that steers a task comes after what that task was asked. */
  question: string;
  /** The tool results that have come since that message. */
  results: string[];
  /** The JSON as it was sent, and as parsed. */
  raw: string;
  body: ReturnType<typeof JSON.parse>;
  headers: IncomingHttpHeaders;
}

export class BadRequest extends Error {}

function demand(condition: unknown, complaint: string): void {
  if (!condition) throw new BadRequest(complaint);
}

export function readRequest(api: Api, raw: string, headers: IncomingHttpHeaders): ModelRequest {
  demand(!/\\ud[89a-f]/i.test(raw.replaceAll("\\\\", "")), "The body holds half a surrogate pair.");
  const body = JSON.parse(raw);
  demand(body.stream === true, "This fake only streams.");
  demand(api !== "openai" || body.tools?.length !== 0, "tools must not be empty.");

  const { system, messages } = READERS[api](body);
  checkOrder(messages);
  const asked = messages.findLastIndex((message) => message.role === "user");
  return {
    api,
    model: body.model,
    system,
    messages,
    tools: toolsOf(body).flatMap(namesOf),
    question: questionOf(messages.filter(({ role }) => role === "user").map(({ text }) => text)),
    results: messages.slice(asked).flatMap((message) => (message.role === "tool" ? [message.text] : [])),
    raw,
    body,
    headers,
  };
}

function questionOf(texts: string[]): string {
  const steered = (text: string) => /^\[This came while .*? request of (".*?") from/m.exec(text)?.[1];
  const text = texts.at(-1);
  const said = text
    .replace(/^[\s\S]*?^\[.*\| from .*\]\n?/m, "")
    .replace(/^\[(?:Earlier work here|This came while).*\]\n?/gm, "");
  const asker = steered(text);
  const before = texts
    .slice(0, -1)
    .findLastIndex((other) => other.includes(`| from ${asker}`) || steered(other) === asker);
  return asker && before >= 0 ? `${questionOf(texts.slice(0, before + 1))}\n${said}` : said;
}

/** For the models of its catalogue, Codex puts them among the input. */
function toolsOf(body) {
  const added = (body.input ?? []).filter((item) => item.type === "additional_tools");
  return [...(body.tools ?? []), ...added.flatMap((item) => item.tools)];
}

/** A provider's own tool has only a type. */
function namesOf(tool): string[] {
  return tool.tools?.flatMap(namesOf) ?? [tool.function?.name ?? tool.name ?? tool.type];
}

function checkOrder(messages: ModelMessage[]): void {
  demand(messages[0]?.role === "user", "The first message must be the user's.");
  demand(messages.at(-1)?.role !== "assistant", "The last message must not be the assistant's.");

  let unanswered: string[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === "tool") {
      demand(unanswered.includes(String(message.callId)), "A tool result answers no call.");
      unanswered = unanswered.filter((id) => id !== message.callId);
      continue;
    }
    demand(unanswered.length === 0, "A tool call has no result.");
    demand(message.role !== messages[index - 1]?.role, "Roles must alternate.");
    demand(message.text.trim() || message.calls.length + message.images.length > 0, "A message is empty.");
    unanswered = message.calls.map((call) => call.id);
  }
  demand(unanswered.length === 0, "A tool call has no result.");
}

function blocksOf(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}

function textOf(content): string {
  return blocksOf(content)
    .map((block) => block.text ?? "")
    .join("");
}

function imagesIn(content): string[] {
  return blocksOf(content)
    .filter((block) => block.type === "image")
    .map(({ source }) => `data:${source.media_type};base64,${source.data}`);
}

function message(role, text, extra = {}): ModelMessage {
  return { role, text, images: [], calls: [], ...extra };
}

function callOf(id, name, json) {
  try {
    return { id, name, input: JSON.parse(json) };
  } catch {
    throw new BadRequest("A tool call's arguments are not JSON.");
  }
}

const READERS = {
  openai(body) {
    const [system, ...rest] = body.messages[0].role === "system" ? body.messages : [{}, ...body.messages];
    const messages = rest.map(({ role, content, tool_calls = [], tool_call_id }) =>
      message(role, textOf(content), {
        images: blocksOf(content).flatMap((block) => block.image_url?.url ?? block.image_url ?? []),
        calls: tool_calls.map((call) => callOf(call.id, call.function.name, call.function.arguments)),
        callId: tool_call_id,
      }),
    );
    return { system: textOf(system.content), messages };
  },

  "openai-responses"(body) {
    const isSystem = (item) => item.role === "system" || item.role === "developer";
    const messages: ModelMessage[] = [];
    for (const item of body.input.filter((item) => !isSystem(item))) {
      demand(
        item.type !== "item_reference" || body.store !== false,
        "Items are not kept when store is false.",
      );
      if (item.type === "function_call") {
        if (messages.at(-1)?.role !== "assistant") messages.push(message("assistant", ""));
        messages.at(-1)?.calls.push(callOf(item.call_id, item.name, item.arguments));
      } else if (item.type === "function_call_output") {
        const images = blocksOf(item.output).flatMap((block) => block.image_url ?? []);
        messages.push(message("tool", textOf(item.output), { callId: item.call_id, images }));
      } else if (item.role) {
        const images = blocksOf(item.content).flatMap((block) => block.image_url ?? []);
        messages.push(message(item.role, textOf(item.content), { images }));
      }
    }
    const system = body.input.filter(isSystem).map((item) => textOf(item.content));
    return { system: system.join(""), messages };
  },

  anthropic(body) {
    demand(Number.isInteger(body.max_tokens), "max_tokens is required.");
    demand(
      JSON.stringify(body).split('"cache_control"').length <= 5,
      "At most 4 blocks may have cache_control.",
    );
    demand(body.temperature === undefined, "temperature is not supported.");

    // Claude Code adds a note on its surroundings, as a message of the system's.
    const spoken = body.messages.filter(({ role }) => role !== "system");
    const messages = spoken.flatMap(({ role, content }) => {
      const blocks = (type) => blocksOf(content).filter((block) => block.type === type);
      demand(
        blocks("text").every((block) => block.text.trim()),
        "Text blocks must not be blank.",
      );
      demand(
        blocks("tool_use").every((block) => /^[\w-]+$/.test(block.id)),
        "tool_use.id has other characters.",
      );

      const results = blocks("tool_result").map((block) =>
        message("tool", textOf(block.content), {
          callId: block.tool_use_id,
          images: imagesIn(block.content),
        }),
      );
      const own = message(role, textOf(blocks("text")), {
        images: imagesIn(content),
        calls: blocks("tool_use"),
      });
      return results.length > 0 && !own.text ? results : [...results, own];
    });
    return { system: textOf(body.system), messages };
  },
};
