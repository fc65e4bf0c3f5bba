/** In letters and digits. Anything shorter would be found by chance. */
const SHORTEST = 12;
const LONGEST = 40;

/** The same for a text as it was typed, as a platform shows it, and inside JSON. */
export function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();
}

/** Finds where lines are repeated word for word. A line is known by its beginning, since copies are often cut short. */
export class RepeatFinder {
  private readonly lines = new Set<string>();
  private readonly starts = new Set<string>();

  constructor(texts: readonly string[]) {
    for (const line of texts.flatMap((text) => text.split("\n")).map(lettersOf)) {
      if (line.length < SHORTEST) continue;
      this.lines.add(line.slice(0, LONGEST));
      this.starts.add(line.slice(0, SHORTEST));
    }
  }

  get isEmpty(): boolean {
    return this.lines.size === 0;
  }

  areIn(text: string): boolean {
    const letters = this.isEmpty ? "" : lettersOf(text);
    for (let at = 0; at + SHORTEST <= letters.length; at++) {
      if (!this.starts.has(letters.slice(at, at + SHORTEST))) continue;
      for (let length = SHORTEST; length <= LONGEST; length++) {
        if (this.lines.has(letters.slice(at, at + length))) return true;
      }
    }
    return false;
  }
}

/** Whether a name stands in a text as a word of its own. Chinese and Japanese put no spaces around one. */
export function hasName(text: string, name: string): boolean {
  if (name.length < 2) return false;
  const isInWord = (character = ""): boolean => /[\p{Lu}\p{Ll}\p{N}]/u.test(character);
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!isInWord(text[at - 1]) && !isInWord(text[at + name.length])) return true;
  }
  return false;
}
