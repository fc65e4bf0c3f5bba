/** What Discord's client makes of a message. Like it, this tries each rule in turn, from left to right. */
export interface Reading {
  text: string;
  links: string[];
  codeBlocks: string[];
  /** The addresses without angle brackets, which get a preview. */
  previewed: string[];
  /** Each stretch of styled text, as `style:text`. */
  styles: string[];
  /** Mentions, timestamps, emoji, spoilers, headings and lists: whatever shows as other than it was typed. */
  specials: string[];
}

type Rule = [pattern: RegExp, read: (match: string[], reading: Reading) => string];

const INLINE_RULES: Rule[] = [
  [/^\\([^0-9a-z\s])/i, ([, symbol]) => symbol],
  [/^```(?:[\w+.#-]*\n)?(\n*[^\n][\s\S]*?)\n?```/, ([, code], { codeBlocks }) => kept(codeBlocks, code)],
  [/^(`+)([\s\S]*?[^`])\1(?!`)/, ([, ticks, code]) => (ticks === "`" ? code : code.replace(/^ | $/g, ""))],
  [/^<((?:https?:\/\/|mailto:)[^\s>]+)>/i, ([, url], { links }) => kept(links, url).replace(/^mailto:/, "")],
  [/^https?:\/\/[^\s<]+[^<.,:;"')\]\s]/i, ([url], { links, previewed }) => kept(links, kept(previewed, url))],
  [/^\[([^\]]+)\]\((<?)(https?:\/\/[^\s)>]+)>?\)/i, maskedLink],
  [/^\*\*((?:\\[\s\S]|[^\\])+?)\*\*(?!\*)/, style("bold")],
  [/^\*(?=\S)((?:\*\*|\\[\s\S]|\s+(?:\\[\s\S]|[^\s*\\]|\*\*)|[^\s*\\])+?)\*(?!\*)/, style("italic")],
  [/^__((?:\\[\s\S]|[^\\])+?)__(?!_)/, style("underline")],
  [/^_((?:\\[\s\S]|[^\\_])+?)_\b/, style("italic")],
  [/^~~([\s\S]+?)~~(?!_)/, style("strike")],
  [
    /^(?:<(?:@[!&]?|#|t:|a?:\w+:|\/[^:]+:)\d+(?::\w)?>|@everyone|@here|\|\|[\s\S]+?\|\||:\w+:)/,
    ([special], { specials }) => kept(specials, special),
  ],
  [/^[\s\S]/, ([character]) => character],
];

const LINE_RULES: Rule[] = [
  [/^> /, () => ""],
  [/^(?:>>> | *(?:#{1,3}|-#|[-*]|\d+\.) +)/, ([marker], { specials }) => kept(specials, marker)],
];

export function readMarkdown(content: string): Reading {
  const reading = { text: "", links: [], codeBlocks: [], previewed: [], styles: [], specials: [] };
  reading.text = read(content, reading, true);
  return reading;
}

function read(source: string, reading: Reading, startsLine = false): string {
  let text = "";
  for (let rest = source; rest !== ""; ) {
    const rules = startsLine ? [...LINE_RULES, ...INLINE_RULES] : INLINE_RULES;
    const [pattern, apply] = rules.find(([candidate]) => candidate.test(rest));
    const match = pattern.exec(rest);
    text += apply(match, reading);
    rest = rest.slice(match[0].length);
    startsLine = match[0] === "\n" || match[0] === "> ";
  }
  return text;
}

function style(name: string): Rule[1] {
  return ([, content], reading) => {
    const text = read(content, reading);
    reading.styles.push(`${name}:${text}`);
    return text;
  };
}

/** A backslash in a label shows. */
function maskedLink([, label, bracket, url]: string[], reading: Reading): string {
  reading.links.push(url);
  reading.styles.push(`link:${label}`);
  if (!bracket) reading.previewed.push(url);
  return label;
}

function kept(list: string[], item: string): string {
  list.push(item);
  return item;
}
