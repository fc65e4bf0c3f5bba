import { parseUrl } from "../url.ts";
import { BLOCKS, type Element, type Node, rawText } from "./elements.ts";

/** A short link can resolve to a long URL, so without a limit a page could multiply its own size. */
const MAX_LINKS = 10_000;
const LINK_PROTOCOLS = new Set(["http:", "https:", "mailto:", "tel:"]);

const CODE_ELEMENTS = new Set(["code", "kbd", "samp", "tt"]);
const MARKS = new Map([
  ["b", "**"],
  ["strong", "**"],
  ["i", "*"],
  ["em", "*"],
  ["s", "~~"],
  ["del", "~~"],
]);

/** Whether the element changes how its text is written within a line. */
export function isMarkup({ name, attributes }: Element): boolean {
  if (name === "a") return attributes.has("href");
  return name === "img" || MARKS.has(name) || CODE_ELEMENTS.has(name);
}

export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** A run of backticks longer than any in `code`. */
function fenceFor(code: string): string {
  const runs: readonly string[] = code.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), 1));
}

/** Writes the elements of one page as running text. */
export class InlineWriter {
  private linksLeft = MAX_LINKS;

  constructor(private readonly base: URL) {}

  line(element: Element): string {
    return oneLine(this.contentOf(element, []));
  }

  /** `within` has the kinds of markup that are open already. None is opened twice, which bounds the copying. */
  write(node: Node, within: readonly string[] = []): string {
    if (typeof node === "string") return node.replace(/\s/g, " ");
    if (node.name === "br") return "\n";
    if (node.name === "img") return imageText(node);
    if (CODE_ELEMENTS.has(node.name)) return codeSpan(rawText(node));
    if (node.name === "a" && !within.includes("a")) return this.link(node, [...within, "a"]);

    const mark = MARKS.get(node.name);
    if (mark && !within.includes(mark)) return enclose(mark, this.contentOf(node, [...within, mark]), mark);

    const text = this.contentOf(node, within);
    return BLOCKS.has(node.name) ? ` ${text} ` : text;
  }

  private contentOf({ children }: Element, within: readonly string[]): string {
    let text = "";
    for (const child of children) text += this.write(child, within);
    return text;
  }

  private link(element: Element, within: readonly string[]): string {
    const text = this.contentOf(element, within);
    const target = this.targetOf(element.attributes.get("href")?.trim());
    return target ? enclose("[", text, `](${target})`) : text;
  }

  private targetOf(href: string | undefined): string | undefined {
    if (!href || href.startsWith("#") || this.linksLeft === 0) return undefined;
    this.linksLeft--;
    const url = parseUrl(href, this.base);
    if (!url || !LINK_PROTOCOLS.has(url.protocol)) return undefined;
    return url.href.replaceAll("(", "%28").replaceAll(")", "%29").replaceAll(" ", "%20");
  }
}

function imageText({ attributes }: Element): string {
  const alt = oneLine(attributes.get("alt") ?? "");
  return alt && `[image: ${alt}]`;
}

function codeSpan(code: string): string {
  const fence = fenceFor(code);
  return fence === "`" ? enclose(fence, code, fence) : enclose(`${fence} `, code, ` ${fence}`);
}

/** Markdown wants no space just inside its marks, so the spaces move out. */
function enclose(before: string, text: string, after: string): string {
  const inner = oneLine(text);
  if (inner === "") return text && " ";
  const leading = text.trimStart() === text ? "" : " ";
  const trailing = text.trimEnd() === text ? "" : " ";
  return `${leading}${before}${inner}${after}${trailing}`;
}
