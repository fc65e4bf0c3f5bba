import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { localize, sentences, translator } from "../../runtime/core/language/phrase.ts";
import { phraseKeys, sourcesIn } from "./phrases.ts";

const SOURCES = sourcesIn("runtime", "gateway");

function catalogueOf(file: string) {
  const [, path] = /^import \{ say \} from "(.*)"/m.exec(readFileSync(file, "utf8")) ?? [];
  return path && join(dirname(file), path);
}

test.each(SOURCES.filter((file) => file.endsWith("/phrases.ts")))(
  "%s has every phrase of the files that use it and no other, each with its values and its commands",
  async (catalogue) => {
    const { chinese } = (await import(resolve(catalogue))).say;
    const users = SOURCES.filter((file) => catalogueOf(file) === catalogue);
    expect(Object.keys(chinese).sort()).toEqual(phraseKeys("say", users).sort());

    const fixedParts = (text: string) => (text.match(/\{\d+\}|`[!/]\w+|`foyer \w+|`/g) ?? []).sort();
    for (const [english, translation] of Object.entries(chinese))
      expect(fixedParts(translation), english).toEqual(fixedParts(english));
  },
);

test("a value is never taken for a placeholder, and a phrase survives being stored", () => {
  const say = translator({
    "Approved {0}: {1}.": "已批准 {0}：{1}。",
    Once: "仅此一次",
    "Stopped.": "已停止。",
  });
  const phrase = sentences(say`Approved ${"{1} $&"}: ${say`Once`}.`, say`Stopped.`);
  expect(String(phrase)).toBe("Approved {1} $&: Once. Stopped.");
  expect(localize(JSON.parse(JSON.stringify(phrase)), "zh")).toBe("已批准 {1} $&：仅此一次。已停止。");
});
