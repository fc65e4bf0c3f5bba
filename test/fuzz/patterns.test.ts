// Permission patterns, against a regular expression that means the same.
import fc from "fast-check";
import { expect, test } from "vitest";
import { contains, covers, matches, reachesInto } from "../../runtime/core/permissions/patterns.ts";
import { fuzzing, textOf } from "./fuzzing.ts";

const patterns = textOf(["a", "b", "ab", "/", "*", "*", "\\*", "\\"], 5);
const texts = textOf(["a", "b", "ab", "/", "*", "\\"], 4);
const fillings = fc.array(texts, { minLength: 10, maxLength: 10 });

/** Puts something for each star, and for each character that stands for itself. */
function rewrite(pattern: string, star: () => string, literal = (character: string) => character): string {
  return pattern.replace(/\\(.)|./gs, (token, escaped) =>
    token === "*" ? star() : literal(escaped ?? token),
  );
}

function instanceOf(pattern: string, [...fillings]: string[]): string {
  return rewrite(pattern, () => fillings.pop());
}

test("a pattern matches what its regular expression does, and nothing else", () => {
  const coded = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  fc.assert(
    fc.property(patterns, texts, fillings, (pattern, text, fillings) => {
      const expression = new RegExp(`^${rewrite(pattern, () => ".*", coded)}$`, "s");
      expect(matches(pattern, text)).toBe(expression.test(text));
      expect(matches(pattern, instanceOf(pattern, fillings))).toBe(true);
    }),
    fuzzing(3000),
  );
});

test("a pattern that counts as narrower allows nothing more", () => {
  fc.assert(
    fc.property(patterns, patterns, fillings, (wide, narrow, fillings) => {
      // No resource holds a NUL.
      fc.pre(!wide.includes("\0"));
      expect(contains(wide, wide)).toBe(true);
      if (contains(wide, narrow)) expect(matches(wide, instanceOf(narrow, fillings))).toBe(true);
    }),
    fuzzing(3000),
  );
});

test("what is said of a prefix holds for all that starts with it", () => {
  fc.assert(
    fc.property(patterns, texts, texts, (pattern, prefix, rest) => {
      if (covers(pattern, prefix)) expect(matches(pattern, prefix + rest)).toBe(true);
      if (!reachesInto(pattern, prefix, [])) expect(matches(pattern, prefix + rest)).toBe(false);
    }),
    fuzzing(3000),
  );
});
