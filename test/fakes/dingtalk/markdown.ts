import MarkdownIt from "markdown-it";

/** DingTalk's clients read CommonMark with tables and HTML, and follow links of any scheme. */
const parser = new MarkdownIt({ html: true });
parser.validateLink = () => true;

/** What a reader gets of a Markdown message. `kinds` names every construct in it. */
export function readMarkdown(markup: string) {
  const reading = { text: "", links: [], images: [], codeBlocks: [], kinds: new Set<string>() };
  const lines: string[] = [];
  let previousEnd = 0;

  for (const token of parser.parse(markup, {})) {
    reading.kinds.add(token.type.replace(/_(open|close)$/, ""));
    if (!["inline", "fence", "code_block"].includes(token.type)) continue;
    const [start, end] = token.map ?? [previousEnd, previousEnd];
    if (lines.length > 0 && start > previousEnd) lines.push("");
    previousEnd = end;

    if (token.type !== "inline") reading.codeBlocks.push(token.content.replace(/\n$/, ""));
    lines.push(token.type === "inline" ? readInline(token.children, reading) : reading.codeBlocks.at(-1));
  }
  reading.text = lines.join("\n");
  return reading;
}

function readInline(tokens, reading): string {
  const pieces = tokens.map((token) => {
    reading.kinds.add(token.type.replace(/_(open|close)$/, ""));
    if (token.type === "link_open") reading.links.push(decoded(token.attrGet("href")));
    if (token.type === "image") reading.images.push(token.attrGet("src"));
    if (token.type === "hardbreak") return "\n";
    if (token.type === "softbreak") return " ";
    return ["text", "code_inline"].includes(token.type) ? token.content : "";
  });
  return pieces.join("");
}

function decoded(address: string): string {
  return parser.normalizeLinkText(address);
}

/** Without the characters that only steer the layout. */
export function asSeen(text: string): string {
  return text.replaceAll("\u200b", "").replaceAll("\u00a0", " ");
}
