import { attribute, child, type Element } from "./xml.ts";

const ROMAN = Object.entries({ XC: 90, L: 50, XL: 40, X: 10, IX: 9, V: 5, IV: 4, I: 1 });
const CHINESE_DIGITS = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];

/** A setting of Word's: the value of a child element. */
export function setting(element: Element | undefined, ...names: string[]): string | undefined {
  return attribute(child(element, ...names), "val");
}

/** Word stores no numbers in a list, only how to count. People ask for "clause 4.2", so they are counted here. */
export class Numbering {
  /** For each kind of list, where each of its levels stands. */
  private readonly counters = new Map<Element, number[]>();
  private readonly begun = new Set<string>();

  constructor(private readonly definitions: Element | undefined) {}

  /** The label of a list's next item. Undefined when there is no such list. */
  next(listId: string, depth: number): string | undefined {
    const list = withId(this.definitions, "num", "numId", listId);
    const kind = withId(this.definitions, "abstractNum", "abstractNumId", setting(list, "abstractNumId"));
    const levelAt = (at: number): Element | undefined => withId(kind, "lvl", "ilvl", String(at));
    if (!kind || !levelAt(depth)) return undefined;
    if (setting(levelAt(depth), "numFmt") === "bullet") return "-";

    const startAt = (at: number): number => Number(setting(levelAt(at), "start") ?? 1);
    const restart = setting(withId(list, "lvlOverride", "ilvl", String(depth)), "startOverride");
    const counts = (this.counters.get(kind) ?? []).slice(0, depth + 1);
    counts[depth] =
      restart && !this.begun.has(listId) ? Number(restart) : (counts[depth] ?? startAt(depth) - 1) + 1;
    this.counters.set(kind, counts);
    this.begun.add(listId);

    return setting(levelAt(depth), "lvlText")?.replace(/%(\d)/g, (_, level: string) => {
      const at = Number(level) - 1;
      return spelled(counts[at] ?? startAt(at), setting(levelAt(at), "numFmt") ?? "");
    });
  }
}

export function withId(
  parent: Element | undefined,
  name: string,
  key: string,
  id?: string,
): Element | undefined {
  return parent?.children.find((element) => element.name === name && attribute(element, key) === id);
}

function spelled(count: number, format: string): string {
  const inCase = (text: string): string => (format.startsWith("lower") ? text.toLowerCase() : text);
  if (count < 1 || count > 99) return String(count);
  if (format.endsWith("Letter"))
    return inCase(String.fromCharCode(65 + ((count - 1) % 26)).repeat(Math.ceil(count / 26)));
  if (format.endsWith("Roman")) return inCase(roman(count));
  if (!/^(chinese|japanese)Counting/.test(format)) return String(count);
  const tens = Math.floor(count / 10);
  return `${tens > 1 ? CHINESE_DIGITS[tens] : ""}${tens > 0 ? "十" : ""}${CHINESE_DIGITS[count % 10]}`;
}

function roman(count: number): string {
  const [sign, worth] = ROMAN.find(([, worth]) => worth <= count) ?? [];
  return worth ? sign + roman(count - worth) : "";
}
