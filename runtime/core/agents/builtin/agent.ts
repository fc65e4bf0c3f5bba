import { backoffMs, type Clock, SECOND_MS, sleep } from "../../clock.ts";
import { say, wordsIn } from "../../language/phrase.ts";
import type { Settings } from "../../settings.ts";
import { currentAnswers, imagesOf, unansweredCalls } from "../../turns/transcript.ts";
import type { Agent, AgentContext, AgentEvent } from "../agent.ts";
import { type ModelCaller, type ModelReply, type ModelRequest, originOf } from "../models/client.ts";
import { reckonUsage } from "../models/cost.ts";
import { ModelFailure, overflow, StepFailure } from "../models/failure.ts";
import { type ModelSettings, modelInUse } from "../models/settings.ts";
import { buildPrompt } from "./prompt.ts";
import { maxSummaryTokens, summaryStage } from "./summary.ts";
import { clip, tokensOf } from "./tokens.ts";
import { fitInto, turnsToSummarise } from "./window.ts";

export const NO_MODEL = say`No model is set up yet. An owner can add one by running \`foyer setup\` on the server.`;
const CUT_OFF = say`_(Cut off at the model's limit on output. Say “continue” for the rest.)_`;

const MAX_ATTEMPTS = 3;
const MAX_RETRY_WAIT_MS = 30 * SECOND_MS;

/** What a model's refusals have shown in this turn. */
interface Lessons {
  /** The share of its stated window that it really takes. */
  windowShare: number;
  vision: boolean;
}

interface Candidate {
  readonly model: ModelSettings;
  readonly lessons: Lessons;
}

/** Foyer's own tool loop, over any of the configured models. It paces the CLIs too. */
export class BuiltinAgent implements Agent {
  constructor(
    private readonly client: ModelCaller,
    private readonly clock: Clock,
    private readonly settings: () => Pick<Settings, "models" | "limits">,
  ) {}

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
    const { models, limits } = this.settings();
    const { stepsPerTurn } = limits;
    const candidates = fallbackChain(models, context.model);
    if (candidates.length === 0) return yield { type: "failed", reason: NO_MODEL };

    for (;;) {
      for (const call of unansweredCalls(context.transcript.steps)) {
        await context.callTool(call);
        context.signal.throwIfAborted();
      }
      if (context.stepsBefore + currentAnswers(context.transcript.steps).length >= stepsPerTurn) {
        const reason = say`I stopped after ${stepsPerTurn} steps without an answer; say “continue” if I should go on.`;
        return yield { type: "failed", reason };
      }

      const { entry, usage, cutOff } = yield* this.stepWithFallback(candidates, context);
      if (entry.calls.length === 0) {
        return yield {
          type: "done",
          entry: cutOff
            ? { ...entry, text: `${entry.text}\n\n${wordsIn(CUT_OFF, context.language)}` }
            : entry,
          usage,
        };
      }
      yield { type: "step", entry, usage };
    }
  }

  /** A model that fails is dropped from `candidates`, so the turn's later steps do not wait for it again. */
  private async *stepWithFallback(
    candidates: Candidate[],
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
    candidate: Candidate,
    context: AgentContext,
  ): AsyncGenerator<AgentEvent, ModelReply> {
    const { lessons } = candidate;
    for (let attempt = 1; ; attempt++) {
      try {
        return yield* this.step(candidate, context);
      } catch (error) {
        if (!(error instanceof StepFailure) || attempt === MAX_ATTEMPTS) throw error;
        const waitMs = error.retryAfterMs ?? backoffMs(attempt);

        if (error.kind === "overflow") lessons.windowShare /= 2;
        else if (error.kind === "rejected" && lessons.vision && hasImages(context)) lessons.vision = false;
        else if (error.kind === "passing" && waitMs <= MAX_RETRY_WAIT_MS)
          await sleep(this.clock, waitMs, context.signal);
        else throw error;
        context.signal.throwIfAborted();
      }
    }
  }

  private async *step(
    { model, lessons }: Candidate,
    context: AgentContext,
  ): AsyncGenerator<AgentEvent, ModelReply> {
    const { instructions, transcript, tools, readImage } = context;
    const window = Math.floor((model.contextTokens - model.maxOutputTokens) * lessons.windowShare);
    const room = window - tokensOf(instructions + JSON.stringify(tools));
    if (room <= 0) throw overflow(model);

    yield* this.summarise(model, room, context);
    const summary = clip(transcript.summary, maxSummaryTokens(room));
    const entries = fitInto(transcript.steps, room - tokensOf(summary), lessons.vision);
    if (!entries) throw overflow(model);

    const prompt = buildPrompt({
      instructions,
      summary,
      entries,
      origin: originOf(model),
      images: new Map(
        await Promise.all(
          entries.flatMap(imagesOf).map(async ({ path }) => [path, await readImage(path)] as const),
        ),
      ),
    });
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

    let text = "";
    const stream = this.client.ask(model, request, context.signal);
    try {
      for (let next = await stream.next(); ; next = await stream.next()) {
        if (next.done) return next.value;
        text = next.value;
        // A request without tools asks for a summary, which is not for the chat.
        if (request.tools.length > 0) yield { type: "draft", text };
      }
    } catch (error) {
      // A provider charges for a call that it has begun to answer, also when that is stopped or comes to nothing.
      const wasRefused = error instanceof StepFailure && error.wasRefused && !context.signal.aborted;
      if (!wasRefused) yield { type: "spent", usage: reckonUsage(model, request.prompt, text) };
      throw error;
    }
  }

  /** In as many stages as it takes for each request to fit. */
  private async *summarise(
    model: ModelSettings,
    room: number,
    context: AgentContext,
  ): AsyncGenerator<AgentEvent> {
    const { transcript } = context;
    let turns = turnsToSummarise(transcript, room);
    while (turns.length > 0) {
      const { prompt, through } = summaryStage(clip(transcript.summary, maxSummaryTokens(room)), turns, room);
      const { entry, usage } = yield* this.ask(model, { prompt, tools: [] }, context);
      if (!entry.text.trim()) throw new ModelFailure("passing", model, say`gave an empty summary; try again`);
      yield { type: "summary", text: entry.text, through, usage };
      turns = turns.filter((turn) => turn.some((step) => step.id > through));
    }
  }
}

/** The model in use, then its fallback, and so on. */
function fallbackChain(models: readonly ModelSettings[], chosen: string | undefined): Candidate[] {
  const byId = (id: string | undefined): ModelSettings | undefined => models.find((model) => model.id === id);
  const chain = new Set<ModelSettings>();
  for (let model = modelInUse(models, chosen); model && !chain.has(model); model = byId(model.fallback))
    chain.add(model);
  return [...chain].map((model) => ({ model, lessons: { windowShare: 1, vision: model.vision } }));
}

function hasImages({ transcript }: AgentContext): boolean {
  return transcript.steps.some(({ entry }) => imagesOf(entry).length > 0);
}
