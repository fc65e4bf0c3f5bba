import MarkdownIt from "markdown-it";
import { demand } from "./refusal.ts";

const MAX_BYTES = 20_480;
/** Whatever else the reader finds is syntax that Foyer never means to write. */
const STYLES = /^(strong|em|s|blockquote)_(open|close)$/;

const reader = new MarkdownIt({ html: true });
reader.normalizeLink = (address) => address;

/** Reads a message as CommonMark with tables, and without the allowances for Chinese that Foyer's parser makes. */
export function readMarkdown(markdown: unknown) {
  demand(typeof markdown === "string" && markdown.trim() !== "", 93017, "content is empty");
  demand(Buffer.byteLength(markdown) <= MAX_BYTES, 40058, "content exceed max length 20480");
  demand(!/[\0\p{Cs}]/u.test(markdown), 40058, "content is not UTF-8");
  demand(!/<\/?think>/i.test(markdown), 40058, "content would be folded away");

  const reading = {
    text: "",
    links: [] as string[],
    codeBlocks: [] as string[],
    pings: markdown.match(/<@[^>]*>/g) ?? [],
    styled: false,
  };

  function readTokens(tokens) {
    for (const token of tokens) {
      const { type, content } = token;
      if (type === "inline") readTokens(token.children);
      else if (type === "text" || type === "code_inline") reading.text += content;
      else if (type === "softbreak" || type === "hardbreak") reading.text += "\n";
      else if (type === "link_open") reading.links.push(token.attrGet("href"));
      else if (type === "fence") readFence(content.slice(0, -1));
      else if (type === "paragraph_open") reading.text += reading.text && "\n\n";
      else if (STYLES.test(type)) reading.styled = true;
      else
        demand(
          type === "paragraph_close" || type === "link_close",
          40058,
          `stray ${type}: ${markdown.split("\n")[token.map?.[0] ?? 0]}`,
        );
    }
  }

  function readFence(code: string) {
    reading.codeBlocks.push(code);
    reading.text += (reading.text && "\n") + code;
  }

  readTokens(reader.parse(markdown, {}));
  return reading;
}
