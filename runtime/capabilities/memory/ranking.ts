import type { Match } from "./memory-index.ts";

/** The usual constant of reciprocal rank fusion. It keeps one list's first place from outweighing all else. */
const DAMPING = 60;

/** Joins rankings whose scores cannot be compared, by their places alone. A file keeps the passage of its best place. */
export function fused(...rankings: readonly (readonly Match[])[]): Match[] {
  const places = rankings.flatMap((ranking) => ranking.map((match, place) => ({ match, place })));
  const totals = new Map<string, { match: Match; score: number }>();
  for (const { match, place } of places.sort((a, b) => a.place - b.place)) {
    const total = totals.get(match.path) ?? { match, score: 0 };
    totals.set(match.path, { ...total, score: total.score + 1 / (DAMPING + place) });
  }
  return [...totals.values()].sort((a, b) => b.score - a.score).map(({ match }) => match);
}
