/**
 * What to leave out of a request when the provider refuses it, so that nothing in a history can stop a chat for
 * good. What worked is stored with the step that it led to, and holds for that model alone. Nothing is deleted.
 */
import {
  byTurn,
  currentTurn,
  imagesOf,
  type Omission,
  type Step,
  type Transcript,
} from "../../turns/transcript.ts";
import { callsAsText, withImages, withoutReasoning } from "./window.ts";

/** The transcript without what this model has refused before. */
export function withoutRefused(transcript: Transcript, origin: string): Transcript {
  let kept: Transcript = { summary: transcript.summary, steps: [] };
  for (const step of transcript.steps) {
    const { entry } = step;
    if (entry.role === "assistant" && entry.omitted?.origin === origin) kept = omit(kept, entry.omitted);
    kept.steps.push(step);
  }
  return kept;
}

export function omit({ summary, steps }: Transcript, omission: Omission): Transcript {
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

/** What could be left out, the least first. Each differs from those before it in what it leaves of this transcript. */
export function omissionsToTry(transcript: Transcript, imagesFirst: boolean, vision: boolean): Omission[] {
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
