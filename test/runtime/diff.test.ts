import fc from "fast-check";
import { expect, test } from "vitest";
import { diffOf } from "../../runtime/capabilities/files/diff.ts";

/** Applies a card's diff by its line numbers, as a reader would. */
function applied(old: string[], diff: string): string[] {
  const result: string[] = [];
  let next = 0;
  for (const line of diff.split("\n").slice(1).filter(Boolean)) {
    const start = /^@@ line (\d+) @@$/.exec(line)?.[1];
    if (start) while (next < Number(start) - 1) result.push(old[next++]);
    else if (line[0] !== "+" && old[next++] !== line.slice(1)) throw new Error(`Not in the file: ${line}`);
    if (!start && line[0] !== "-") result.push(line.slice(1));
  }
  return result.concat(old.slice(next));
}

const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join("");

test("a diff shows every change, at its true line", async () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 20 });
  const property = fc.asyncProperty(lines, lines, lines, lines, async (head, old, fresh, tail) => {
    const [before, after] = [old, fresh].map((middle) => [...head, ...middle, ...tail]);
    expect(applied(before, await diffOf("f", textOf(before), textOf(after)))).toEqual(after);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("in a huge file one edit gives a small diff, and many give a complete one", async () => {
  const old = Array.from({ length: 200_000 }, (_, index) => String(index % 7));
  expect((await diffOf("f", textOf(old), textOf(old.with(150_000, "x")))).split("\n")).toHaveLength(8);

  const fresh = old.map((line, index) => (index % 300 === 0 ? "x" : line));
  expect(applied(old, await diffOf("f", textOf(old), textOf(fresh))).join()).toBe(fresh.join());
});
