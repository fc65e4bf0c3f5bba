import MarkdownIt from "markdown-it";
import { demand } from "./rules.ts";

const parser = new MarkdownIt({ html: true }).disable("text_join");
const BLOCKS = /^(?:paragraph|blockquote)_(?:open|close)$/;
const STYLES = /^(?:strong|em|s)_(?:open|close)$/;

/**
 * What the phone shows of a text, read as CommonMark with tables. It throws at what WeChat is known to garble
 * (a bare `<`, an entity), and at all that the formatter never means to write, such as links and images.
 */
export function readMarkdown(markdown: string) {
  demand(markdown.trim() !== "", "the text is blank");
  demand(markdown.length <= 4000, "the text is too long");
  demand(!/[\0\p{Cs}]/u.test(markdown), "the text has a broken character");

  const codeBlocks: string[] = [];
  const blocks: string[] = [];
  const found = {};
  for (const token of parser.parse(markdown, found)) {
    if (token.type === "fence") {
      codeBlocks.push(token.content.slice(0, -1));
      blocks.push(codeBlocks.at(-1));
    } else if (token.type === "inline") {
      blocks.push(token.children.map(readInline).join(""));
    } else {
      demand(BLOCKS.test(token.type), `unintended ${token.type} in ${JSON.stringify(markdown)}`);
    }
  }
  demand(!("references" in found), "a line is hidden as a link's definition");
  return { text: blocks.join("\n\n").replace(/^\u200b/gm, ""), codeBlocks, links: [] };
}

function readInline({ type, content }): string {
  if (type === "code_inline") return content;
  if (type === "softbreak") return "\n";
  if (STYLES.test(type)) return "";
  demand(type === "text", `unintended ${type}: ${content}`);
  demand(!content.includes("<"), `a bare < hides the rest of its line: ${content}`);
  demand(!/[*`]|~~/.test(content), `a marker shows: ${content}`);
  return content;
}
