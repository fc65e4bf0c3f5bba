import { backoffMs } from "../../async.ts";
import { grouped } from "../../text.ts";
import {
  byTurn,
  currentTurn,
  imagesOf,
  type Omission,
  type Step,
  type Transcript,
} from "../../turns/transcript.ts";
import type { FailureKind, StepFailure } from "../models/failure.ts";
import { type ModelSettings, originOf } from "../models/settings.ts";
import { callsAsText, withImages, withoutReasoning } from "./window.ts";

const MAX_ATTEMPTS = 3;
const MAX_SHRINKS = 6;
const MIN_ROOM_TOKENS = 500;
const MIN_OUTPUT_TOKENS = 1024;

const SAY_SOMETHING =
  "[From Foyer: your answer was empty. Repeat no call, and tell the asker what came of it.]";

/** What went wrong in the step that is under way. */
interface StepState {
  readonly failures: StepFailure[];
  waitedMs: number;
  isNudged?: boolean;
  omission?: Omission;
  untried?: Omission[];
}

/** Decides what to do after each failure of one model in one turn, and changes the next request to match. */
export class Recovery {
  /** The most tokens that the conversation may take. */
  maxRoom = Number.POSITIVE_INFINITY;
  /** The tokens that the conversation took in the last request. */
  usedRoom = 0;
  private maxOutputTokens = Number.POSITIVE_INFINITY;
  private cutCallNote = "";
  private step: StepState = { failures: [], waitedMs: 0 };

  constructor(
    readonly model: ModelSettings,
    /** How long it waits for a busy provider in each step. */
    private readonly maxWaitMs: number,
  ) {}

  /** What the last request left out that the ones before it did not. */
  get omission(): Omission | undefined {
    return this.step.omission;
  }

  /** Whether the model has been told that it said nothing after its calls. */
  get hasNudged(): boolean {
    return this.step.isNudged === true;
  }

  beginStep(): void {
    this.step = { failures: [], waitedMs: 0 };
  }

  limit(model: ModelSettings): ModelSettings {
    return { ...model, maxOutputTokens: Math.min(model.maxOutputTokens, this.maxOutputTokens) };
  }

  /** The transcript as the next request is to show it. */
  view(transcript: Transcript): Transcript {
    const usual = withoutRefused(transcript, originOf(this.model));
    const { summary, steps } = this.omission ? omit(usual, this.omission) : usual;
    const question = steps.length - currentTurn(steps).length;
    const nudge = this.hasNudged ? SAY_SOMETHING : "";
    return { summary, steps: noted(noted(steps, question, this.cutCallNote), steps.length - 1, nudge) };
  }

  /** Gives the wait before the next attempt, or throws if there should be no further attempt. */
  after(failure: StepFailure, asked: ModelSettings, transcript: Transcript): number {
    const { kind } = failure;
    this.step.failures.push(failure);
    const count = this.count(kind);

    if (kind === "empty" && currentTurn(transcript.steps).length > 1) {
      this.step.isNudged = true;
      return 0;
    }
    if (kind === "transient" || kind === "busy" || kind === "empty") {
      const waitMs = failure.retryAfterMs ?? backoffMs(count);
      this.step.waitedMs += waitMs;
      if (this.step.waitedMs <= this.maxWaitMs && (kind === "busy" || count < MAX_ATTEMPTS)) return waitMs;
    } else if (kind === "cut-call" && count < MAX_ATTEMPTS) {
      this.cutCallNote = `[From Foyer: one of your calls was cut off at the limit of ${grouped(asked.maxOutputTokens)} tokens a step, and was not made. Write less in each call, such as a long file in parts.]`;
      return 0;
    } else if (kind === "overflow" && count <= MAX_SHRINKS) {
      // If the provider named its window, retrying with that window is enough.
      if ((failure.contextTokens ?? asked.contextTokens) < asked.contextTokens) return 0;
      if ([this.halveRoom(), this.halveOutput(asked)].includes(true)) return 0;
    } else if (kind === "output" && this.halveOutput(asked)) {
      return 0;
    } else if (kind === "images" || kind === "rejected") {
      const usual = withoutRefused(transcript, originOf(asked));
      this.step.untried ??= omissionsToTry(usual, kind === "images", asked.vision);
      this.step.omission = this.step.untried.shift();
      if (this.step.omission) return 0;
    }
    throw failure;
  }

  /** Counts this step's failures. */
  count(kind: FailureKind): number {
    return this.step.failures.filter((failure) => failure.kind === kind).length;
  }

  private halveRoom(): boolean {
    this.maxRoom = Math.max(Math.floor(this.usedRoom / 2), MIN_ROOM_TOKENS);
    return this.maxRoom < this.usedRoom;
  }

  private halveOutput({ maxOutputTokens }: ModelSettings): boolean {
    this.maxOutputTokens = Math.max(Math.floor(maxOutputTokens / 2), MIN_OUTPUT_TOKENS);
    return this.maxOutputTokens < maxOutputTokens;
  }
}

function noted(steps: Step[], index: number, note: string): Step[] {
  const step = steps[index];
  if (!step || !note) return steps;
  return steps.with(index, { ...step, entry: { ...step.entry, text: `${step.entry.text}\n${note}` } });
}

// When a provider refuses a request, parts of the history are left out, so that no history can block a chat for good.
// The omission that worked is stored with its step, and applies to that model only. Nothing is deleted.

/** The transcript without what this model has refused before. */
function withoutRefused(transcript: Transcript, origin: string): Transcript {
  let kept: Transcript = { summary: transcript.summary, steps: [] };
  for (const step of transcript.steps) {
    const { entry } = step;
    if (entry.role === "assistant" && entry.omitted?.origin === origin) kept = omit(kept, entry.omitted);
    kept.steps.push(step);
  }
  return kept;
}

function omit({ summary, steps }: Transcript, omission: Omission): Transcript {
  const { reasoning, images = [], calls, turns } = omission;
  const past = byTurn(steps).slice(0, -1);
  const keptTurns = { all: 0, unanswered: past.findLastIndex(isAnswered) + 1 };
  const kept = turns ? [...past.slice(0, keptTurns[turns]).flat(), ...currentTurn(steps)] : steps;
  const shown = kept.map(({ id, entry }) => ({
    id,
    entry: withImages(entry, ({ path }) => !images.includes(path)),
  }));
  const plain = reasoning ? shown.map(withoutReasoning) : shown;
  return { summary: turns === "all" ? "" : summary, steps: calls ? callsAsText(plain) : plain };
}

/** The omissions to try, smallest first. One that would change nothing in this transcript is skipped. */
function omissionsToTry(transcript: Transcript, imagesFirst: boolean, vision: boolean): Omission[] {
  const pathsIn = (steps: readonly Step[]): string[] =>
    vision ? steps.flatMap(({ entry }) => imagesOf(entry).map(({ path }) => path)) : [];
  const lastTaken = transcript.steps.findLastIndex(({ entry }) => entry.role === "assistant");
  const newer = pathsIn(transcript.steps.slice(lastTaken + 1));
  const older = pathsIn(transcript.steps.slice(0, lastTaken + 1));
  const images = [...older, ...newer];

  const ofImages = [{ images: newer }, { images: older }, { images }];
  const plain = { reasoning: true, calls: true };
  const candidates: Omission[] = [
    ...(imagesFirst ? ofImages : []),
    { reasoning: true },
    ...ofImages.map((some) => ({ ...some, reasoning: true })),
    plain,
    { ...plain, images },
    { ...plain, turns: "unanswered" },
    { ...plain, turns: "all" },
    { ...plain, turns: "all", images },
  ];

  const seen = new Set([JSON.stringify(omit(transcript, {}))]);
  return candidates.filter((omission) => {
    const left = JSON.stringify(omit(transcript, omission));
    return !seen.has(left) && seen.add(left);
  });
}

function isAnswered(turn: readonly Step[]): boolean {
  const last = turn.at(-1)?.entry;
  return last?.role === "assistant" && last.calls.length === 0;
}
