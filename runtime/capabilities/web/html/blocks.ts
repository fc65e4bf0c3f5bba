import { fenced } from "../../../core/text.ts";
import { BLOCKS, type Element, findAll, HEADINGS, type Node, rawText } from "./elements.ts";
import { type InlineWriter, isMarkup, oneLine } from "./inline.ts";
import { dataTable } from "./table.ts";

/** Lists and quotes are indented no further than this, since each level rewrites every line inside it. */
const MAX_NESTING = 6;
/** A heading, link or emphasis with more text than this has lost its end tag, and is read as if it had none. */
const MAX_LINE_LENGTH = 1000;

const LISTS = new Set(["ul", "ol", "menu"]);

/** Paragraphs, headings, lists, quotes, tables and code, in the order of the page. */
export function blocksOf(nodes: readonly Node[], inline: InlineWriter, nesting = 0): string[] {
  const blocks: string[] = [];
  let paragraph = "";
  for (const node of nodes) write(node);
  endParagraph();
  return blocks;

  function write(node: Node): void {
    if (typeof node === "string" || node.name === "br" || (isMarkup(node) && fitsLine(node))) {
      paragraph += inline.write(node);
    } else if (BLOCKS.has(node.name)) {
      writeBlock(node);
    } else {
      for (const child of node.children) write(child);
    }
  }

  function writeBlock(element: Element): void {
    endParagraph();
    const block = specialBlock(element, inline, nesting);
    if (block === undefined) for (const child of element.children) write(child);
    else if (block !== "") blocks.push(block);
    endParagraph();
  }

  function endParagraph(): void {
    if (paragraph === "") return;
    const lines = paragraph.split("\n").map(oneLine).filter(Boolean);
    if (lines.length > 0) blocks.push(lines.join("\n"));
    paragraph = "";
  }
}

function fitsLine({ name, textLength, holdsStructure }: Element): boolean {
  // A link around a headline is worth more than the headline's rank.
  return textLength <= MAX_LINE_LENGTH && (name === "a" || !holdsStructure);
}

/** Undefined where Markdown has no form for the element, which then only separates paragraphs. */
function specialBlock(element: Element, inline: InlineWriter, nesting: number): string | undefined {
  const { name } = element;
  if (name === "hr") return "---";
  if (name === "pre") return codeBlock(element);
  if (name === "table") return table(element, inline);
  if (HEADINGS.has(name) && fitsLine(element)) return heading(element, inline);
  if (nesting >= MAX_NESTING) return undefined;
  if (name === "blockquote") return quote(element, inline, nesting + 1);
  return LISTS.has(name) ? list(element, inline, nesting + 1) : undefined;
}

function heading(element: Element, inline: InlineWriter): string {
  const text = inline.line(element);
  return text && `${"#".repeat(Number(element.name[1]))} ${text}`;
}

function codeBlock(pre: Element): string {
  const code = rawText(pre).replace(/^\n+/, "").trimEnd();
  const labelled = [pre, ...findAll(pre, ({ name }) => name === "code")];
  const classes = labelled.map(({ attributes }) => attributes.get("class")).join(" ");
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? "";
  return code && fenced(code, language);
}

function table(element: Element, inline: InlineWriter): string | undefined {
  const rows = dataTable(element, inline);
  if (rows === undefined) return undefined;
  const [caption] = findAll(element, ({ name }) => name === "caption");
  return caption ? `${inline.line(caption)}\n\n${rows}` : rows;
}

function quote({ children }: Element, inline: InlineWriter, nesting: number): string {
  const text = blocksOf(children, inline, nesting).join("\n\n");
  return text && `> ${indent(text, "> ")}`;
}

function list({ name, attributes, children }: Element, inline: InlineWriter, nesting: number): string {
  const first = Number(/^\d{1,6}$/.exec(attributes.get("start") ?? "")?.[0] ?? 1);
  return itemsOf(children)
    .map((item) => blocksOf(item, inline, nesting).join("\n"))
    .filter(Boolean)
    .map((text, index) => {
      const marker = name === "ol" ? `${first + index}. ` : "- ";
      return marker + indent(text, " ".repeat(marker.length));
    })
    .join("\n");
}

/** What stands between items, often a list that was meant to be nested, goes with the item before it. */
function itemsOf(children: readonly Node[]): Node[][] {
  const items: Node[][] = [[]];
  for (const child of children) {
    if (startsItem(child)) items.push([]);
    items.at(-1)?.push(child);
  }
  return items;
}

function startsItem(node: Node): boolean {
  if (typeof node === "string" || LISTS.has(node.name)) return false;
  return node.name === "li" || node.children.some(startsItem);
}

function indent(text: string, prefix: string): string {
  return text.split("\n").join(`\n${prefix}`);
}
