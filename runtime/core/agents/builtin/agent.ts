import { sleep, unlessAborted } from "../../async.ts";
import { type Clock, SECOND_MS } from "../../clock.ts";
import { type LocalizedText, localize } from "../../language/phrase.ts";
import { say } from "../../language/phrases.ts";
import type { Settings } from "../../settings.ts";
import { unwrap } from "../../tools/registry.ts";
import { type AssistantEntry, currentTurn } from "../../turns/transcript.ts";
import type { Agent, AgentContext, AgentEvent } from "../agent.ts";
import type { ModelCaller, ModelReply } from "../models/client.ts";
import { priced } from "../models/cost.ts";
import type { ModelDiscovery } from "../models/discovery.ts";
import { ModelFailure, overflow, StepFailure, tooSmall } from "../models/failure.ts";
import { type ModelSettings, modelInUse, originOf } from "../models/settings.ts";
import { fromWire, type ModelRequest, toWire } from "../models/wire.ts";
import { buildPrompt } from "./prompt.ts";
import { Recovery } from "./recovery.ts";
import { clip, tokensOf } from "./tokens.ts";
import {
  callsAsText,
  fitInto,
  maxSummaryTokens,
  summaryStage,
  tokensOfEntries,
  turnsToSummarise,
} from "./window.ts";

export const NO_MODEL = say`No model is set up yet. An owner can add one by running \`foyer setup\` on the server.`;
const CUT_OFF = say`_(Cut off at the model's limit on output. Say “continue” for the rest.)_`;
const WITHOUT_PAST = say`_(The model's provider refused some of our earlier messages, so I went on without them.)_`;

const LAST_STEP =
  "This task has reached its limit, and you have no more tools. Tell the asker now what you have found and done, and what is left.";

/** Most rate limits are per minute, so a busy provider is retried for longer than a minute. */
const MAX_WAIT_MS = 90 * SECOND_MS;
/** The shorter wait for a model that has a fallback. */
const SHORT_WAIT_MS = 5 * SECOND_MS;

export interface LoopDeps {
  readonly client: ModelCaller;
  readonly discovery: ModelDiscovery;
  readonly clock: Clock;
  settings(): Pick<Settings, "models">;
  /** How long a model that has no fallback is waited for while its provider is busy. */
  readonly maxWaitMs?: number;
}

/** Foyer's own tool loop, over any of the configured models. It also drives the CLIs, step by step. */
export class BuiltinAgent implements Agent {
  constructor(private readonly deps: LoopDeps) {}

  async *run(context: AgentContext): AsyncGenerator<AgentEvent> {
    try {
      yield* this.loop(context);
    } catch (error) {
      if (context.signal.aborted) yield { type: "cancelled" };
      else if (error instanceof StepFailure) yield { type: "failed", reason: error.words };
      else throw error;
    }
  }

  private async *loop(context: AgentContext): AsyncGenerator<AgentEvent> {
    const { settings, maxWaitMs = MAX_WAIT_MS } = this.deps;
    const { models } = settings();
    const candidates = fallbackChain(models, context.model).map(
      (model, index, all) => new Recovery(model, index < all.length - 1 ? SHORT_WAIT_MS : maxWaitMs),
    );
    if (candidates.length === 0) return yield { type: "failed", reason: NO_MODEL };

    for (;;) {
      const cap = await context.prepareStep();
      context.signal.throwIfAborted();
      if (cap) return yield* this.lastStep(cap, candidates, context);

      const { entry, usage, cutOff } = yield* this.stepWithFallback(candidates, context);
      if (entry.calls.length === 0)
        return yield { type: "done", entry: cutOff ? withNote(entry, CUT_OFF, context) : entry, usage };
      yield { type: "step", entry, usage };
    }
  }

  /** Providers refuse earlier calls in a request that lists no tools, so those are sent as text. */
  private async *lastStep(
    reason: LocalizedText,
    candidates: Recovery[],
    context: AgentContext,
  ): AsyncGenerator<AgentEvent> {
    const withoutTools = {
      ...context,
      instructions: `${context.instructions}\n\n${LAST_STEP}`,
      tools: [],
      get transcript() {
        return { ...context.transcript, steps: callsAsText(context.transcript.steps) };
      },
    };
    try {
      const { entry, usage } = yield* this.stepWithFallback(candidates, withoutTools);
      yield {
        type: "failed",
        reason,
        account: { entry: { role: "assistant", text: entry.text, calls: [] }, usage },
      };
    } catch (error) {
      if (!(error instanceof StepFailure) || context.signal.aborted) throw error;
      yield { type: "failed", reason };
    }
  }

  /** A model that fails is dropped from `candidates`, so the turn's later steps do not wait for it again. */
  private async *stepWithFallback(
    candidates: Recovery[],
    context: AgentContext,
  ): AsyncGenerator<AgentEvent, ModelReply> {
    let firstFailure: unknown;
    for (const candidate of [...candidates]) {
      try {
        return yield* this.stepWithRetries(candidate, context);
      } catch (error) {
        if (!(error instanceof StepFailure) || context.signal.aborted) throw error;
        firstFailure ??= error;
        candidates.shift();
      }
    }
    throw firstFailure;
  }

  private async *stepWithRetries(
    recovery: Recovery,
    context: AgentContext,
  ): AsyncGenerator<AgentEvent, ModelReply> {
    const { discovery, clock } = this.deps;
    const { signal, transcript } = context;
    recovery.beginStep();
    for (;;) {
      await unlessAborted(discovery.describe(recovery.model), signal);
      const model = recovery.limit(discovery.known(recovery.model));
      try {
        const reply = yield* this.step(model, recovery, context);
        if (recovery.count("output") > 0)
          discovery.note(recovery.model, { maxOutputTokens: model.maxOutputTokens });
        const { omission } = recovery;
        if (!omission) return reply;
        const entry = { ...reply.entry, omitted: { ...omission, origin: originOf(model) } };
        return { ...reply, entry: omission.turns ? withNote(entry, WITHOUT_PAST, context) : entry };
      } catch (error) {
        if (!(error instanceof StepFailure) || signal.aborted) throw error;
        if (error.kind === "overflow" && error.contextTokens)
          discovery.note(recovery.model, { contextTokens: error.contextTokens });
        // The tools have already run. Reporting a failure would make people ask for the same work again.
        if (error.kind === "empty" && recovery.hasNudged) return wordless(model, context);
        const waitMs = recovery.after(error, model, transcript);
        if (waitMs > 0) await sleep(clock, waitMs, signal);
        signal.throwIfAborted();
      }
    }
  }

  private async *step(
    model: ModelSettings,
    recovery: Recovery,
    context: AgentContext,
  ): AsyncGenerator<AgentEvent, ModelReply> {
    const { instructions, tools, readImage } = context;
    const free = model.contextTokens - model.maxOutputTokens - tokensOf(instructions + JSON.stringify(tools));
    if (free <= 0) throw tooSmall(model);
    const room = Math.min(free, recovery.maxRoom);

    yield* this.summarise(model, room, recovery, context);
    const transcript = recovery.view(context.transcript);
    const summary = clip(transcript.summary, maxSummaryTokens(room));
    const entries = fitInto(transcript.steps, room - tokensOf(summary), model.vision);
    recovery.usedRoom = entries ? tokensOf(summary) + tokensOfEntries(entries) : 0;
    if (!entries) throw overflow(model);

    const prompt = await buildPrompt({ instructions, summary, entries, origin: originOf(model), readImage });
    return yield* this.ask(model, { prompt, tools }, context);
  }

  /** The one place where a model is called, so that no call goes unchecked or uncounted. */
  private async *ask(
    model: ModelSettings,
    request: ModelRequest,
    context: AgentContext,
  ): AsyncGenerator<AgentEvent, ModelReply> {
    await context.checkBudget();
    context.signal.throwIfAborted();

    const stream = this.deps.client.ask(model, toWire(model, request), context.signal);
    try {
      let next = await stream.next();
      for (; !next.done; next = await stream.next()) {
        // A request without tools asks for a summary, which is not for the chat.
        if (request.tools.length > 0) yield { type: "draft", text: next.value };
      }
      const { entry } = next.value;
      return { ...next.value, entry: { ...entry, calls: entry.calls.map((call) => fromWire(model, call)) } };
    } catch (error) {
      if (error instanceof StepFailure && error.usage) yield { type: "spent", usage: error.usage };
      throw error;
    }
  }

  /** Summarises in several stages when one request would not fit the window. */
  private async *summarise(
    model: ModelSettings,
    room: number,
    recovery: Recovery,
    context: AgentContext,
  ): AsyncGenerator<AgentEvent> {
    const transcript = recovery.view(context.transcript);
    let { summary } = transcript;
    let turns = turnsToSummarise(transcript, room);
    while (turns.length > 0) {
      const { prompt, through } = summaryStage(clip(summary, maxSummaryTokens(room)), turns, room);
      recovery.usedRoom = tokensOf(JSON.stringify(prompt));
      const { entry, usage } = yield* this.ask(model, { prompt, tools: [] }, context);
      if (!entry.text.trim())
        throw new ModelFailure("transient", model, say`gave an empty summary; try again`);
      summary = entry.text;
      yield { type: "summary", text: summary, through, usage };
      turns = turns.filter((turn) => turn.some((step) => step.id > through));
    }
  }
}

/** The model in use, then its fallback, and so on. */
function fallbackChain(models: readonly ModelSettings[], chosen: string | undefined): ModelSettings[] {
  const byId = (id: string | undefined): ModelSettings | undefined => models.find((model) => model.id === id);
  const chain = new Set<ModelSettings>();
  for (let model = modelInUse(models, chosen); model && !chain.has(model); model = byId(model.fallback))
    chain.add(model);
  return [...chain];
}

function withNote(entry: AssistantEntry, note: LocalizedText, { language }: AgentContext): AssistantEntry {
  return { ...entry, text: `${entry.text}\n\n${localize(note, language)}`.trim() };
}

/** Ends a turn whose model made its tool calls and then gave no text. */
function wordless(model: ModelSettings, { transcript, language }: AgentContext): ModelReply {
  const used = currentTurn(transcript.steps).flatMap(({ entry }) => {
    if (entry.role === "outcome") return entry.tool;
    return entry.role === "assistant" ? entry.calls.map((call) => unwrap(call).name) : [];
  });
  const names = [...new Set(used)].map((name) => `\`${name}\``).join(", ");
  const words = say`The model wrote no answer after it used ${names}. Before you ask again, ask me what came of that, so that nothing is done twice.`;
  const entry: AssistantEntry = { role: "assistant", text: localize(words, language), calls: [] };
  return { entry, usage: priced(model, { input: 0, cached: 0, output: 0 }), cutOff: false };
}
