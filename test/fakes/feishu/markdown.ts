import MarkdownIt from "markdown-it";

const parser = new MarkdownIt({ html: true });
const MENTION = /<at\b[^>]*>/gi;

/** Reads a card's `markdown` element as CommonMark with tables. It shares no code with Foyer's formatter. */
export function readMarkdown(markdown: string) {
  const reading = {
    text: "",
    links: [] as string[],
    codeBlocks: [] as string[],
    /** Even those inside code, where Feishu promises nothing. */
    pings: [...(markdown.match(MENTION) ?? [])],
    /** The kind of every element, block or inline. */
    elements: [] as string[],
  };

  let nextLine = 0;
  for (const block of parser.parse(markdown, {})) {
    reading.elements.push(block.type);
    if (block.type !== "inline" && block.content === "") continue;
    const [start, end] = block.map ?? [nextLine, nextLine];
    if (reading.text !== "") reading.text += start > nextLine ? "\n\n" : "\n";
    nextLine = end;

    if (block.type === "fence") reading.codeBlocks.push(block.content.slice(0, -1));
    if (!block.children) reading.text += block.content.replace(/\n$/, "");
    for (const token of block.children ?? []) {
      reading.elements.push(token.type);
      if (token.type === "link_open") reading.links.push(decodeLoosely(String(token.attrGet("href"))));
      reading.text += token.type.endsWith("break") ? "\n" : token.content;
    }
  }
  return reading;
}

function decodeLoosely(address: string): string {
  return address.replace(/(?:%[89A-F][\dA-F])+/g, (bytes) =>
    Buffer.from(bytes.replaceAll("%", ""), "hex").toString(),
  );
}
