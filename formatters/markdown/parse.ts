import type { Token } from "markdown-it";
import { liveAddress } from "../addresses.ts";
import { tokenize } from "./tokenize.ts";
import {
  type Alignment,
  type Block,
  isBlank,
  type List,
  type ListItem,
  type Span,
  type Table,
  textOf,
} from "./tree.ts";
import { withoutUnfinishedLine } from "./unfinished.ts";

/** A block token with the tokens between it and its closing one. */
interface Node {
  readonly token: Token;
  readonly children: Node[];
}

interface Context {
  readonly sourceLines: readonly string[];
  /** The labels of references in use whose definition has not come by yet. */
  readonly awaitedLabels: Set<unknown>;
  readonly uses: ReferenceUses;
}

/** Takes text whose line ends are all `\n`. */
export function parse(markdown: string, draft: boolean): Block[] {
  const source = draft ? withoutUnfinishedLine(markdown) : markdown;
  const tokens = tokenize(source, draft);
  const labels = tokens.flatMap((token) => token.children?.map((child) => child.meta?.label) ?? []);
  const context = { sourceLines: source.split("\n"), awaitedLabels: new Set(labels), uses: new Map() };
  return foldBlocks(nodesOf(tokens), context);
}

function nodesOf(tokens: readonly Token[]): Node[] {
  const roots: Node[] = [];
  const open: Node[] = [];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const node = { token, children: [] };
    (open.at(-1)?.children ?? roots).push(node);
    if (token.nesting === 1) open.push(node);
  }
  return roots;
}

function foldBlocks(nodes: readonly Node[], context: Context): Block[] {
  return nodes.flatMap((node) => foldBlock(node, context));
}

function foldBlock(node: Node, context: Context): Block | Block[] {
  switch (node.token.type) {
    case "heading_open":
      return { kind: "heading", spans: foldSpans(node, context) };
    case "blockquote_open":
      return { kind: "quote", blocks: foldBlocks(node.children, context) };
    case "bullet_list_open":
    case "ordered_list_open":
      return foldList(node, context);
    case "table_open":
      return foldTable(node, context);
    case "fence":
    case "code_block":
      return foldCode(node.token);
    case "reference_definition":
      return foldDefinition(node.token, context);
    case "hr":
      return { kind: "rule" };
    default:
      return { kind: "paragraph", spans: foldSpans(node, context) };
  }
}

function foldSpans(node: Node, context: Context): Span[] {
  return node.children.flatMap(({ token }) => foldInline(token, context.uses));
}

function foldList({ children }: Node, context: Context): List {
  const first = children[0]?.token.info;
  const numberedAlike = children.every(({ token }) => token.info === first);
  const items = children.map((item, index): ListItem => {
    const { info, markup } = item.token;
    const number = numberedAlike && index > 0 ? Number(first) + index : info;
    const task = takeTask(item);
    return { number: info ? number + markup : undefined, task, blocks: foldBlocks(item.children, context) };
  });
  const blockTokens = children.flatMap((item) => item.children.map(({ token }) => token));
  const tight = blockTokens.every((token) => token.type !== "paragraph_open" || token.hidden);
  return { kind: "list", tight, items };
}

/** Removes the `[ ]` or `[x]` that opens an item, and says which it was. */
function takeTask(item: Node): ListItem["task"] {
  const opening = item.children[0]?.children[0]?.token.children?.[0];
  if (opening?.type !== "text" || !/^\[[ xX]\] /.test(opening.content)) return undefined;
  const task = opening.content.startsWith("[ ]") ? "open" : "done";
  opening.content = opening.content.slice("[ ] ".length);
  return task;
}

function foldTable({ token, children }: Node, context: Context): Table {
  const [header = [], ...rows] = children.map((row) =>
    row.children.map((cell) => foldInline(cell.token, context.uses)),
  );
  return { kind: "table", alignments: token.info.split(" ") as Alignment[], header, rows };
}

/** Whatever follows the language on the fence, such as a file's name, becomes a caption. */
function foldCode(token: Token): Block[] {
  const info = token.info.trim();
  const text = token.content.replace(/\n$/, "");
  if (text.trim() === "") return [paragraph(info)];
  const language = /^[\w+#-]{1,24}(?=\s|$)/.exec(info)?.[0] ?? "";
  return [paragraph(info.slice(language.length).trim()), { kind: "code", language, text }];
}

/** A definition that no link uses is shown as it was written. */
function foldDefinition(token: Token, context: Context): Block[] {
  if (context.awaitedLabels.delete(token.meta?.label)) return [];
  const source = context.sourceLines.slice(...(token.map ?? [])).join("\n");
  return [paragraph(source.slice(source.indexOf("[")))];
}

function paragraph(text: string): Block {
  return { kind: "paragraph", spans: [{ text }] };
}

/** How often each link reference has been used so far, by label. */
type ReferenceUses = Map<string, number>;

type Style = Omit<Span, "text">;

const STYLE_OF_TAG: Readonly<Record<string, Style>> = {
  strong: { bold: true },
  em: { italic: true },
  s: { strike: true },
};

/** Past this many characters a reference stops repeating its address, or a short text could fill many parts. */
const MAX_REPEATED_ADDRESS_LENGTH = 5000;

/** Folds an inline token into spans. Line breaks stay in their text. */
function foldInline(inline: Token, uses: ReferenceUses): Span[] {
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
  const person = /^person:(\d*)$/.exec(target)?.[1];
  if (person !== undefined && token.markup !== "autolink") {
    const text = textOf(label).replaceAll("\n", " ");
    return person && token.type === "link_open" && !token.meta?.label
      ? [{ text, person: Number(person) }]
      : label;
  }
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
  return a.link === b.link && a.person === b.person && flags.every((flag) => !a[flag] === !b[flag]);
}
