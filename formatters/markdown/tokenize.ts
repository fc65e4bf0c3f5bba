import MarkdownIt, { type Env, type StateBlock, type StateInline, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { liveAddress } from "../addresses.ts";
import type { Alignment } from "./tree.ts";
import { finishInline } from "./unfinished.ts";

/** Technical prose that Markdown would take for styling or escapes. Each is matched from its first symbol. */
const VERBATIM = {
  address: /(?<=[a-z]):\/\/[\w.~:/?#@!$&'()+,;=%-]*[A-Za-z\d/=]/,
  drivePath: /(?<=\b[A-Za-z]):\\[A-Za-z\d][^\s*`[\]]*/,
  networkPath: /(?<!\S)\\\\[A-Za-z\d.-]+\\[A-Za-z\d][^\s*`[\]]*/,
  continuedCommand: /(?<= )\\(?=\n)/,
  product: /(?<=[A-Za-z\d)])\*(?=[A-Za-z\d(])/,
  power: /(?<=[A-Za-z\d)])\*\*(?=\d)/,
  glob: /(?<=\/)\*\*?(?=\/|\.\w)|\*\*(?=\/\*[.\w])/,
  dunderInCode: /(?<=\w[./])__[a-z]+__|__[a-z]+__(?=\.\w|[(/])/,
  wellKnownDunder: /__(?:init|main|name|file|all|dict|str|repr|call|proto|pycache|tests)__/,
};

const ANY_VERBATIM = new RegExp(
  Object.values(VERBATIM)
    .map((pattern) => pattern.source)
    .join("|"),
  "y",
);

/** Keeps `__init__.py`, `2*3*4`, `C:\Users\.ssh` and the like as they were written. */
function verbatimRule(state: StateInline, silent: boolean): boolean {
  ANY_VERBATIM.lastIndex = state.pos;
  const text = ANY_VERBATIM.exec(state.src)?.[0].slice(0, state.posMax - state.pos);
  if (!text) return false;
  if (!silent) state.pending += text;
  state.pos += text.length;
  return true;
}

/** A quote takes one level and a list two. */
const MAX_BLOCK_LEVEL = 16;

/** Keeps a line that is nested too deeply as text, where markdown-it would discard the rest of the input. */
function tooDeepRule(state: StateBlock, line: number): boolean {
  if (state.level < MAX_BLOCK_LEVEL) return false;
  state.push("paragraph_open", "p", 1);
  state.push("inline", "", 0).content = lineAt(state, line);
  state.push("paragraph_close", "p", -1);
  state.line = line + 1;
  return true;
}

/** Ends a quote at the first line without `>`, as chats do. Looking further ahead can take quadratic time. */
function quoteEndRule(state: StateBlock, _line: number, _end: number, silent: boolean): boolean {
  return silent && state.parentType === "blockquote";
}

/** Replaces markdown-it's rule, which cuts long rows and pads short ones. A pipe in code divides nothing. */
function tableRule(state: StateBlock, start: number, end: number, silent: boolean): boolean {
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

const parser = new MarkdownIt({ html: false, maxNesting: MAX_BLOCK_LEVEL + 4 }).use(cjkFriendly);
parser.block.ruler.at("table", tableRule, { alt: ["paragraph", "reference"] });
parser.block.ruler.before("table", "too_deep", tooDeepRule);
parser.block.ruler.push("quote_end", quoteEndRule, { alt: ["blockquote"] });
parser.inline.ruler.after("text", "verbatim", verbatimRule);

// Targets reach the tree as written; `liveAddress` decides which of them become links.
parser.validateLink = (): boolean => true;
parser.normalizeLink = (target: string): string => target;
parser.normalizeLinkText = (text: string): string => text;

/** Runs markdown-it's two passes directly, because its later steps discard reference definitions. */
export function tokenize(markdown: string, draft: boolean): Token[] {
  const tokens: Token[] = [];
  const env: Env = {};
  parser.block.parse(markdown, parser, env, tokens);
  forgetUnlinkableDefinitions(env);

  const last = tokens.findLast((token) => token.nesting === 0);
  if (draft && last?.type === "inline") last.content = finishInline(last.content);

  for (const token of tokens) {
    if (token.type !== "inline") continue;
    token.children = [];
    parser.inline.parse(token.content, parser, env, token.children);
  }
  return tokens;
}

/** `[Note]: important` is prose, so `[Note]` elsewhere is no link. */
function forgetUnlinkableDefinitions({ references = {} }: Env): void {
  for (const [label, { href }] of Object.entries(references)) {
    if (!liveAddress(href)) delete references[label];
  }
}
