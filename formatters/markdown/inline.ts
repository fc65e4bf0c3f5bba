import type { Token } from "markdown-it";
import { liveAddress } from "../addresses.ts";
import { isBlank, type Span, textOf } from "./tree.ts";

/** How often each link reference has been used so far, by label. */
export type ReferenceUses = Map<string, number>;

type Style = Omit<Span, "text">;

const STYLE_OF_TAG: Readonly<Record<string, Style>> = {
  strong: { bold: true },
  em: { italic: true },
  s: { strike: true },
};

/** Past this many characters a reference stops repeating its address, or a short text could fill many parts. */
const MAX_REPEATED_ADDRESS_LENGTH = 5000;

/** Folds an inline token into spans. Line breaks stay in their text. */
export function foldInline(inline: Token, uses: ReferenceUses): Span[] {
  const spans: Span[] = [];
  const styles: Style[] = [];
  const links: { token: Token; start: number }[] = [];

  const add = (added: readonly Span[]): void => {
    for (const span of added) spans.push({ ...styles.at(-1), ...span });
  };

  for (const token of inline.children ?? []) {
    if (token.type === "link_open") {
      links.push({ token, start: spans.length });
    } else if (token.type === "link_close") {
      const link = links.pop();
      if (link) add(linkSpans(link.token, spans.splice(link.start), spans.at(-1), uses));
    } else if (token.type === "image") {
      add(linkSpans(token, foldInline(token, uses), undefined, uses));
    } else if (token.nesting === 1) {
      styles.push({ ...styles.at(-1), ...STYLE_OF_TAG[token.tag] });
    } else if (token.nesting === -1) {
      styles.pop();
    } else if (token.content !== "" || token.tag === "br") {
      add([leafSpan(token, inline.tag === "td")]);
    }
  }
  return merged(spans);
}

function leafSpan(token: Token, inCell: boolean): Span {
  if (token.tag === "br") return { text: "\n" };
  if (token.type === "code_inline") return { text: token.content, code: true };
  // A cell has no other way to break a line.
  return { text: inCell ? token.content.replace(/<br ?\/?>/gi, "\n") : token.content };
}

function linkSpans(token: Token, label: Span[], before: Span | undefined, uses: ReferenceUses): Span[] {
  const target = String(token.attrGet("href") ?? token.attrGet("src") ?? "");
  const earlierUses = countUse(token, uses);
  if (earlierUses * target.length > MAX_REPEATED_ADDRESS_LENGTH) return label;

  const title = earlierUses === 0 ? token.attrGet("title") : null;
  const titleSpans = title ? [{ text: ` (${title})` }] : [];
  const link = liveAddress(target);

  // These are code more often than links: `vector<std::string>`, `ssh <user@host>`, `handlers[name](event)`.
  if (token.markup === "autolink" && !/^https?:/i.test(target)) return [{ text: `<${textOf(label)}>` }];
  if (!link && /[\w)\]]/.test(before?.text.at(-1) ?? "")) {
    return [{ text: "[" }, ...label, { text: `](${target})` }, ...titleSpans];
  }
  return [...(link ? linked(label, link) : withTarget(label, target)), ...titleSpans];
}

/** Returns how often the token's reference was used before; an inline link never was. */
function countUse(token: Token, uses: ReferenceUses): number {
  const label = token.meta?.label;
  if (typeof label !== "string") return 0;
  const earlierUses = uses.get(label) ?? 0;
  uses.set(label, earlierUses + 1);
  return earlierUses;
}

function linked(label: readonly Span[], link: string): Span[] {
  if (isBlank(label)) return [{ text: link, link }];
  if (label.every((span) => !span.link)) return label.map((span) => ({ ...span, link }));
  // The label is an image, which has become a link itself.
  return [...label, { text: " (" }, { text: link, link }, { text: ")" }];
}

function withTarget(label: readonly Span[], target: string): readonly Span[] {
  if (target === "" || target === textOf(label)) return label;
  // Set as code, a `tg://` target is not tappable.
  const shown = { text: target, code: !/^https?:/i.test(target) };
  return isBlank(label) ? [shown] : [...label, { text: " (" }, shown, { text: ")" }];
}

function merged(spans: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (last && sameStyle(last, span)) result[result.length - 1] = { ...last, text: last.text + span.text };
    else result.push(span);
  }
  return result;
}

function sameStyle(a: Span, b: Span): boolean {
  const flags = ["bold", "italic", "strike", "code"] as const;
  return a.link === b.link && flags.every((flag) => !a[flag] === !b[flag]);
}
