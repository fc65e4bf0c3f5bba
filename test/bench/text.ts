const VOCABULARY = 50_000;

/** A rank whose logarithm is uniform has a frequency that falls as one over the rank, as words do. */
export function sentence(random: () => number, fewest: number, most: number): string {
  const length = fewest + Math.floor(random() * (most - fewest + 1));
  return Array.from({ length }, () => `w${Math.floor(VOCABULARY ** random()).toString(36)}0`).join(" ");
}
