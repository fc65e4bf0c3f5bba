import { expect, test } from "vitest";
import { CHINESE } from "../../runtime/core/language/chinese/index.ts";
import { say, sentences, wordsIn } from "../../runtime/core/language/phrase.ts";
import { phraseKeys } from "./phrases.ts";

test("the catalogue has every phrase and no other, each with its values and its commands", () => {
  expect(Object.keys(CHINESE).sort()).toEqual(phraseKeys().sort());

  const fixedParts = (text: string) => (text.match(/\{\d+\}|`[!/]\w+|`foyer \w+|`/g) ?? []).sort();
  for (const [english, chinese] of Object.entries(CHINESE))
    expect(fixedParts(chinese), english).toEqual(fixedParts(english));
});

test("a value is never taken for a placeholder, and a phrase survives being stored", () => {
  const phrase = sentences(say`Approved ${"{1} $&"}: ${say`Once`}.`, say`Stopped.`);
  expect(String(phrase)).toBe("Approved {1} $&: Once. Stopped.");
  expect(wordsIn(JSON.parse(JSON.stringify(phrase)), "zh")).toBe("已批准 {1} $&：仅此一次。已停止。");
});
