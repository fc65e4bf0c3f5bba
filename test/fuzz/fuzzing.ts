import fc from "fast-check";
import { vi } from "vitest";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
/** How many times as many cases as the ordinary suite tries. */
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
if (!Number.isInteger(SEED) || !(SCALE >= 1))
  throw new Error("FUZZ_SEED takes a whole number, and FUZZ_SCALE a number from 1 up.");
if (SCALE > 1) vi.setConfig({ testTimeout: 30_000 * SCALE });

/** What `fc.assert` takes, for a property that gets `cases` in the ordinary suite. */
export function fuzzing(cases: number) {
  return { seed: SEED, numRuns: Math.ceil(cases * SCALE) };
}

/** Characters that parsers tend to trip over. */
const ODD = ["\0", "\t", "\r", "\n", "\u0085", "\u00a0", "\u2028", "\u3000", "\ufeff", "\ud83d", "😀", "字"];

/** Texts made of these pieces, with a few odd characters among them. */
export function textOf(pieces: string[], maxLength = 12) {
  const unit = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces), weight: 12 },
    { arbitrary: fc.constantFrom(...ODD), weight: 1 },
  );
  return fc.string({ unit, maxLength, size: "max" });
}
