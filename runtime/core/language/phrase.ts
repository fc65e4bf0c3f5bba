export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** A phrase of Foyer's own in every language, or a text that is the same in all. Both survive JSON. */
export type LocalizedText = string | Readonly<Record<Language, string>>;

export function localize(words: LocalizedText, language: Language): string {
  return typeof words === "string" ? words : words[language];
}

/** Marks a phrase that people read in a chat. The outbox picks the language, once it knows who will read it. */
export interface Say {
  (pieces: TemplateStringsArray, ...values: (LocalizedText | number)[]): LocalizedText;
  readonly chinese: Readonly<Record<string, string>>;
}

/**
 * Makes the `say` of one folder from its Simplified Chinese. The key is the English text, with `{0}`, `{1}` for the
 * values. Commands, settings and scopes are not translated.
 */
export function translator(chinese: Say["chinese"]): Say {
  function say(pieces: TemplateStringsArray, ...values: (LocalizedText | number)[]): LocalizedText {
    const key = pieces.reduce((text, piece, index) => `${text}{${index - 1}}${piece}`);
    return inEach((language) =>
      ((language === "zh" ? chinese[key] : key) ?? key).replace(/\{(\d+)\}/g, (_, index: string) => {
        const value = values[Number(index)] ?? "";
        return typeof value === "number" ? String(value) : localize(value, language);
      }),
    );
  }
  return Object.assign(say, { chinese });
}

/** Leaves out the parts that are false or undefined. */
export function joined(
  parts: readonly (LocalizedText | false | undefined)[],
  separator: LocalizedText = "",
): LocalizedText {
  const present = parts.filter((part) => part !== false && part !== undefined);
  return inEach((language) =>
    present.map((part) => localize(part, language)).join(localize(separator, language)),
  );
}

export function lines(...parts: (LocalizedText | false | undefined)[]): LocalizedText {
  return joined(parts, "\n");
}

/** Leaves out the parts that are empty, too. */
export function paragraphs(...parts: (LocalizedText | false | undefined)[]): LocalizedText {
  return joined(
    parts.filter((part) => part && localize(part, "en").trim()),
    "\n\n",
  );
}

export function sentences(...parts: (LocalizedText | false | undefined)[]): LocalizedText {
  return joined(parts, { en: " ", zh: "" });
}

export function listed(parts: readonly LocalizedText[], conjunction: "and" | "or"): LocalizedText {
  return joined(parts, conjunction === "and" ? { en: " and ", zh: " 和 " } : { en: " or ", zh: " 或 " });
}

export function mapText(words: LocalizedText, change: (text: string) => string): LocalizedText {
  return inEach((language) => change(localize(words, language)));
}

/** Logs, the API and the terminal are in English, so that is what a phrase turns into as a string. */
function inEach(render: (language: Language) => string): LocalizedText {
  const en = render("en");
  return Object.defineProperty({ en, zh: render("zh") }, "toString", { value: () => en });
}
