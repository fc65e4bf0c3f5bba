/** Decides what of a conversation fits into a model's window. Pure, and it changes nothing that is stored. */
import { sum } from "../../numbers.ts";
import { byTurn, type Entry, imagesOf, type Step, type Transcript } from "../../turns/transcript.ts";
import { clip, fairShare, tokensOf } from "./tokens.ts";

const ENTRY_OVERHEAD_TOKENS = 30;
const IMAGE_TOKENS = 1600;
const MAX_IMAGES = 10;

/** Past this many steps the old ones are summarised even if they fit, so a long chat stays quick and cheap. */
const MAX_STEPS = 120;
const KEPT_STEPS = 30;

function fixedTokens(entry: Entry): number {
  if (entry.role !== "assistant") return ENTRY_OVERHEAD_TOKENS + imagesOf(entry).length * IMAGE_TOKENS;
  if (entry.calls.length === 0) return ENTRY_OVERHEAD_TOKENS;
  // A step with calls goes back as it came, signatures and all.
  return ENTRY_OVERHEAD_TOKENS + tokensOf(JSON.stringify(entry.native ?? entry));
}

function clippableTokens(entry: Entry): number {
  return entry.role === "assistant" && entry.calls.length > 0 ? 0 : tokensOf(entry.text);
}

function tokensOfSteps(steps: readonly Step[]): number {
  return sum(steps.map(({ entry }) => fixedTokens(entry) + clippableTokens(entry)));
}

/** The oldest turns, if it is time to summarise them. The current turn is never among them. */
export function turnsToSummarise({ summary, steps }: Transcript, room: number): Step[][] {
  const earlier = byTurn(steps).slice(0, -1);
  const earlierSteps = earlier.flat();
  const overflows = tokensOf(summary) + tokensOfSteps(steps) > room;
  // When the current turn is what overflows, summarising a short past would lose it and gain nothing.
  const crowds = overflows && tokensOfSteps(earlierSteps) > room / 4;
  if (!crowds && earlierSteps.length <= MAX_STEPS) return [];

  let keptTokens = 0;
  let keptSteps = 0;
  const lastToGo = earlier.findLastIndex((turn) => {
    keptTokens += tokensOfSteps(turn);
    keptSteps += turn.length;
    return keptTokens > room / 5 || keptSteps > KEPT_STEPS;
  });
  return earlier.slice(0, lastToGo + 1);
}

/** The entries within `room`, with the longest texts clipped, or undefined when even that is not enough. */
export function fitInto(steps: readonly Step[], room: number, vision: boolean): Entry[] | undefined {
  const maxImages = vision ? Math.min(MAX_IMAGES, Math.floor((room * 0.7) / IMAGE_TOKENS)) : 0;
  const entries = keepNewestImages(
    steps.map((step) => step.entry),
    maxImages,
  );
  const budget = room - sum(entries.map(fixedTokens));
  if (budget < 0) return undefined;
  if (sum(entries.map(clippableTokens)) <= budget) return entries;

  // The question and the newest results come first; the rest share what is left, at least a third.
  const question = entries.findLastIndex((entry) => entry.role === "user");
  const lastStep = entries.findLastIndex((entry) => entry.role === "user" || entry.role === "assistant");
  const isFresh = (index: number): boolean => index === question || index > lastStep;
  const fresh = entries.filter((_, index) => isFresh(index)).map(clippableTokens);
  const older = entries.filter((_, index) => !isFresh(index)).map(clippableTokens);

  const freshBudget = Math.min(sum(fresh), budget - Math.min(sum(older), budget / 3));
  const freshLimit = fairShare(fresh, freshBudget);
  const olderLimit = fairShare(older, budget - freshBudget);
  return entries.map((entry, index) => ({
    ...entry,
    text: clip(entry.text, isFresh(index) ? freshLimit : olderLimit),
  }));
}

function keepNewestImages(entries: Entry[], max: number): Entry[] {
  let left = max;
  const newestFirst = entries.toReversed().map((entry) => {
    const images = imagesOf(entry).slice(0, left);
    left -= images.length;
    const hidden = imagesOf(entry).length - images.length;
    return hidden === 0
      ? entry
      : { ...entry, images, text: `${entry.text}\n[You cannot see ${hidden} of these images.]` };
  });
  return newestFirst.reverse();
}
