import type { StateBlock } from "markdown-it";
import type { Alignment } from "./tree.ts";

/** A quote takes one level and a list two. */
export const MAX_BLOCK_LEVEL = 16;

/** Keeps a line that is nested too deeply as text, where markdown-it would discard the rest of the input. */
export function tooDeepRule(state: StateBlock, line: number): boolean {
  if (state.level < MAX_BLOCK_LEVEL) return false;
  state.push("paragraph_open", "p", 1);
  state.push("inline", "", 0).content = lineAt(state, line);
  state.push("paragraph_close", "p", -1);
  state.line = line + 1;
  return true;
}

/** Ends a quote at the first line without `>`, as chats do. Looking further ahead can take quadratic time. */
export function quoteEndRule(state: StateBlock, _line: number, _end: number, silent: boolean): boolean {
  return silent && state.parentType === "blockquote";
}

/** Replaces markdown-it's rule, which cuts long rows and pads short ones. A pipe in code divides nothing. */
export function tableRule(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  if (start + 1 >= end || !isRow(state, start + 1) || !isRow(state, start)) return false;
  const dividers = cellsOf(lineAt(state, start + 1));
  const header = cellsOf(lineAt(state, start));
  if (dividers.length !== header.length || !dividers.every((cell) => /^:?-+:?$/.test(cell))) return false;
  if (silent) return true;

  state.push("table_open", "table", 1).info = dividers.map(alignmentOf).join(" ");
  pushRow(state, header);
  let line = start + 2;
  for (; line < end && isRow(state, line); line++) pushRow(state, cellsOf(lineAt(state, line)));
  state.push("table_close", "table", -1);
  state.line = line;
  return true;
}

function lineAt(state: StateBlock, line: number): string {
  const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
  return state.src.slice(start, state.eMarks[line]).trim();
}

function isRow(state: StateBlock, line: number): boolean {
  const indent = (state.sCount[line] ?? 0) - state.blkIndent;
  const text = lineAt(state, line);
  const opensAnotherBlock = /^(?:>|```|~~~|(?:[-+*]|#+|\d+[.)]) (?!\s*\|))/.test(text);
  return indent >= 0 && indent < 4 && text.includes("|") && !opensAnotherBlock;
}

function cellsOf(row: string): string[] {
  const cells = [""];
  for (const [piece] of row.matchAll(/\\.|`[^`]*`|[^\\`|]+|./gs)) {
    if (piece === "|") cells.push("");
    else cells[cells.length - 1] += piece.replaceAll("\\|", "|");
  }
  if (cells[0] === "") cells.shift();
  if (cells.length > 1 && cells.at(-1) === "") cells.pop();
  return cells.map((cell) => cell.trim());
}

function alignmentOf(divider: string): Alignment {
  if (!divider.endsWith(":")) return "left";
  return divider.startsWith(":") ? "center" : "right";
}

function pushRow(state: StateBlock, cells: readonly string[]): void {
  state.push("tr_open", "tr", 1);
  for (const cell of cells) state.push("inline", "td", 0).content = cell;
  state.push("tr_close", "tr", -1);
}
