import { CHINESE } from "./chinese/index.ts";

export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** A phrase of Foyer's own in every language, or a text that is the same in all. Both survive JSON. */
export type Words = string | Readonly<Record<Language, string>>;

export function wordsIn(words: Words, language: Language): string {
  return typeof words === "string" ? words : words[language];
}

/**
 * Marks a phrase that people read in a chat. Its English text, with `{0}`, `{1}` for the values, is its key in
 * the catalogue. The outbox picks the language, since only then is it known who will read it.
 */
export function say(pieces: TemplateStringsArray, ...values: (Words | number)[]): Words {
  const key = pieces.reduce((text, piece, index) => `${text}{${index - 1}}${piece}`);
  return inEach((language) =>
    ((language === "zh" ? CHINESE[key] : key) ?? key).replace(/\{(\d+)\}/g, (_, index: string) => {
      const value = values[Number(index)] ?? "";
      return typeof value === "number" ? String(value) : wordsIn(value, language);
    }),
  );
}

/** Leaves out the parts that are false or undefined. */
export function joined(parts: readonly (Words | false | undefined)[], separator: Words = ""): Words {
  const present = parts.filter((part) => part !== false && part !== undefined);
  return inEach((language) =>
    present.map((part) => wordsIn(part, language)).join(wordsIn(separator, language)),
  );
}

export function lines(...parts: (Words | false | undefined)[]): Words {
  return joined(parts, "\n");
}

export function sentences(...parts: (Words | false | undefined)[]): Words {
  return joined(parts, { en: " ", zh: "" });
}

export function listed(parts: readonly Words[], conjunction: "and" | "or"): Words {
  return joined(parts, conjunction === "and" ? say` and ` : say` or `);
}

export function mapWords(words: Words, change: (text: string) => string): Words {
  return inEach((language) => change(wordsIn(words, language)));
}

/** Logs, the API and the terminal are in English, so that is what a phrase turns into as a string. */
function inEach(render: (language: Language) => string): Words {
  const en = render("en");
  return Object.defineProperty({ en, zh: render("zh") }, "toString", { value: () => en });
}
