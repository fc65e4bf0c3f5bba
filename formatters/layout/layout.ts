import { type Block, type Code, inBold, type List, type ListItem } from "../markdown/tree.ts";
import { type Line, linesOf, prefixed, stack } from "./line.ts";
import { tableLines } from "./table.ts";

const RULE = "──────────";
const INDENT = "    ";
const INNER_QUOTE = "│ ";
const CHECKBOXES = { open: "☐", done: "☑" };

interface Setting {
  readonly gridColumns: number;
  readonly listDepth: number;
}

/** Flattens the tree into lines. A table wider than `gridColumns` becomes records. */
export function layOut(blocks: readonly Block[], gridColumns: number): Line[] {
  return stack(eachBlock(blocks, { gridColumns, listDepth: 0 }), "spaced");
}

function eachBlock(blocks: readonly Block[], setting: Setting): Line[][] {
  return blocks.map((block) => blockLines(block, setting));
}

function blockLines(block: Block, setting: Setting): Line[] {
  switch (block.kind) {
    case "paragraph":
      return linesOf(block.spans);
    case "heading":
      return linesOf(inBold(block.spans)).map((line) => ({ ...line, leadsIn: true }));
    case "rule":
      return [{ spans: [{ text: RULE }] }];
    case "code":
      return codeLines(block);
    case "quote":
      return quoteLines(stack(eachBlock(block.blocks, setting), "spaced"));
    case "list":
      return listLines(block, setting);
    case "table":
      return tableLines(block, setting.gridColumns);
  }
}

function codeLines({ language, text }: Code): Line[] {
  const fence = { language };
  return text.split("\n").map((line) => ({ spans: [{ text: line }], fence }));
}

/** Chats nest neither quotes nor code in a quote: an inner quote gets a bar, and code steps outside. */
function quoteLines(lines: readonly Line[]): Line[] {
  return lines.map((line, index) => {
    const gapBesideCode = line.spans.length === 0 && (lines[index - 1]?.fence ?? lines[index + 1]?.fence);
    if (line.fence || gapBesideCode) return line;
    return line.quoted && line.spans.length > 0 ? prefixed(INNER_QUOTE, line) : { ...line, quoted: true };
  });
}

function listLines({ items, tight }: List, setting: Setting): Line[] {
  const spacing = tight ? "tight" : "spaced";
  const inside = { ...setting, listDepth: setting.listDepth + 1 };
  const eachItem = items.map((item) =>
    itemLines(markerOf(item, setting.listDepth), stack(eachBlock(item.blocks, inside), spacing)),
  );
  return stack(eachItem, spacing);
}

function markerOf({ number, task }: ListItem, depth: number): string {
  if (task) return number ? `${number} ${CHECKBOXES[task]}` : CHECKBOXES[task];
  return number ?? (depth % 2 === 0 ? "•" : "◦");
}

function itemLines(marker: string, lines: readonly Line[]): Line[] {
  const [first] = lines;
  if (first && canIndent(first)) return [prefixed(`${marker} `, first), ...lines.slice(1).map(indented)];
  return [{ spans: [{ text: marker }], leadsIn: first !== undefined }, ...lines.map(indented)];
}

function indented(line: Line): Line {
  return canIndent(line) ? prefixed(INDENT, line) : line;
}

function canIndent(line: Line): boolean {
  return !line.fence && !line.quoted && line.spans.length > 0;
}
