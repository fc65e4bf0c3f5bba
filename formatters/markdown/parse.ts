import type { Token } from "markdown-it";
import { foldInline, type ReferenceUses } from "./inline.ts";
import { tokenize } from "./tokenize.ts";
import type { Alignment, Block, List, ListItem, Span, Table } from "./tree.ts";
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
