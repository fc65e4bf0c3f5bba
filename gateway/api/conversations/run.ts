import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Exchange } from "../../../channels/local/index.ts";
import type { Message } from "../../../channels/port.ts";
import { type AgentName, agentsNamed, findAgent, unfitModel } from "../../../runtime/core/agents/settings.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { Token } from "../../../runtime/core/people/tokens.ts";
import { unlessAborted } from "../../../runtime/core/signals.ts";
import type { Turn, Turns } from "../../../runtime/core/turns/turns.ts";
import { LOCAL_OWNER, parseAddress } from "../../address.ts";
import { findId } from "../../config/models.ts";
import { sizeRefusal } from "../../ingress/limits.ts";
import type { Asked } from "../../ingress/token-requests.ts";
import { type ApiParts, type Call, type Route, route, Unavailable } from "../http/route.ts";
import { attachmentsSchema, decodeFiles } from "../shared/attachments.ts";
import { callersChat, OWNER_NAME } from "../shared/own-chat.ts";
import { commandResult, type TurnResult, turnResult, turnResultSchema } from "../shared/turn-result.ts";
import { untilEnded } from "../shared/waiting.ts";
import { workspaceField } from "../shared/workspace-id.ts";
import { sessionId } from "./sessions.ts";

const runInput = z.strictObject({
  instruction: z.string().describe("A message for the agent, or a chat command"),
  session_id: sessionId
    .nullish()
    .describe("Goes on with that conversation, or starts it. Without one, a new id is made"),
  workspace_id: workspaceField,
  model_id: z.string().max(100).nullish().describe("A key of `models` in foyer.yaml"),
  provider_id: z
    .string()
    .max(100)
    .nullish()
    .describe("An agent: `builtin`, `codex` (or `openai_codex`) or `claude-code`"),
  attachments: attachmentsSchema,
  stream: z.boolean().default(false).describe("Answer with events, as does `Accept: text/event-stream`"),
});

const runEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("accepted"), session_id: z.string() }).describe("The message is on disk"),
  z.object({ type: z.literal("text"), delta: z.string() }),
  z
    .object({ type: z.literal("restart") })
    .describe("Discard the text so far: the model is being asked again"),
  z.object({ type: z.literal("tool"), name: z.string() }),
  z.object({ type: z.literal("result"), result: turnResultSchema }),
  z.object({ type: z.literal("error"), error: z.string() }),
]);

export function runRoutes(parts: ApiParts): Route[] {
  const { basics, connections, local, ingress, tokenRequests } = parts;
  const { records, config, clock } = basics;
  const { id: owner } = parseAddress(LOCAL_OWNER);

  function modelOf(typed: string | null | undefined): string | undefined {
    const ids = config.current.models.map(({ id }) => id);
    const id = typed ? findId(ids, typed) : undefined;
    if (typed && !id)
      throw new Refusal(
        `model_id: must be a key of \`models\` in foyer.yaml (${ids.join(", ") || "there is none"}).`,
      );
    return id;
  }

  function agentOf(typed: string | null | undefined, model: string | undefined): AgentName | undefined {
    if (!typed) return undefined;
    const named = agentsNamed(config.current);
    const agent = findAgent(typed, named);
    if (!agent)
      throw new Refusal(`provider_id: must be an agent that foyer.yaml names (${named.join(", ")}).`);
    const unfit = unfitModel(agent, model, config.current);
    if (unfit) throw new Refusal(`model_id: ${unfit}`);
    return agent;
  }

  async function run(input: z.output<typeof runInput>, call: Call): Promise<TurnResult> {
    const model = modelOf(input.model_id);
    const agent = agentOf(input.provider_id, model);
    const session = input.session_id ?? randomUUID();
    if (!input.instruction.trim() && input.attachments.length === 0)
      throw new Refusal("instruction: is empty.");

    const { token } = call.caller;
    const chat = await callersChat(call.caller, input.workspace_id, parts);
    const exchange = local.open(decodeFiles(input.attachments));
    try {
      const message: Message = {
        kind: "message",
        id: exchange.id,
        chat: { id: parseAddress(chat.address).id, kind: "direct" },
        thread: session,
        sender: { id: owner, name: OWNER_NAME, kind: "person" },
        sentAt: clock.now(),
        text: input.instruction,
        addressed: true,
        attachments: exchange.attachments,
      };
      const refusal = sizeRefusal(message, config.current.limits);
      if (refusal) throw new Refusal(refusal);

      const asked = { message, session, agent, model };
      const result = await (token ? askWithToken(token, asked, call) : askAsOwner(exchange, asked, call));
      if (result) return result;
      throw new Unavailable(
        `Foyer is stopping. It will answer after its next start, in the session ${session}.`,
      );
    } finally {
      exchange.close(records.attachments.pending());
    }
  }

  async function askAsOwner(
    exchange: Exchange,
    { message, session, agent, model }: Asked,
    call: Call,
  ): Promise<TurnResult | undefined> {
    const watch = watchTurn(records.turns, (turn) => turn.replyTo === exchange.id, call);
    try {
      await ingress.acceptOne({ link: connections.local, botId: "" }, message, { agent, model, alone: true });
      call.emit({ type: "accepted", session_id: session });

      const text = await unlessAborted(exchange.reply, call.signal);
      if (text === undefined) return undefined;
      const turn = watch.ended();
      return (turn && turnResult(records, turn)) ?? commandResult(text, session);
    } finally {
      watch.close();
    }
  }

  async function askWithToken(token: Token, asked: Asked, call: Call): Promise<TurnResult | undefined> {
    const taken = await tokenRequests.ask(token, asked);
    call.emit({ type: "accepted", session_id: asked.session });
    if ("answer" in taken) return commandResult(taken.answer, asked.session);

    const watch = watchTurn(records.turns, (turn) => turn.id === taken.turnId, call);
    return untilEnded(taken.turnId, call.signal, records).finally(watch.close);
  }

  return [
    route({
      name: "run",
      summary: "Ask the agent, and wait for its answer",
      method: "POST",
      path: "/api/v1/run",
      access: "audience",
      input: runInput,
      output: turnResultSchema,
      events: runEvent,
      carriesFiles: true,
      handle: run,
    }),
  ];
}

/** Passes on what happens in the turn that answers a message. */
function watchTurn(
  turns: Turns,
  isIt: (turn: Turn) => boolean,
  call: Call,
): { ended(): Turn | undefined; close(): void } {
  let sent = "";
  let ended: Turn | undefined;

  function onDraft(turn: Turn, text: string): void {
    if (!isIt(turn)) return;
    if (!text.startsWith(sent)) {
      call.emit({ type: "restart" });
      sent = "";
    }
    if (text !== sent) call.emit({ type: "text", delta: text.slice(sent.length) });
    sent = text;
  }
  function onTool(turn: Turn, name: string): void {
    if (isIt(turn)) call.emit({ type: "tool", name });
  }
  function onEnded(turn: Turn): void {
    if (isIt(turn)) ended = turn;
  }

  turns.on("draft", onDraft).on("tool", onTool).on("ended", onEnded);
  return {
    ended: () => ended,
    close: () => void turns.off("draft", onDraft).off("tool", onTool).off("ended", onEnded),
  };
}
