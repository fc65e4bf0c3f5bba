import MarkdownIt, { type Env, type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { liveAddress } from "../addresses.ts";
import { MAX_BLOCK_LEVEL, quoteEndRule, tableRule, tooDeepRule } from "./block-rules.ts";
import { finishInline } from "./unfinished.ts";
import { verbatimRule } from "./verbatim-rule.ts";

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
