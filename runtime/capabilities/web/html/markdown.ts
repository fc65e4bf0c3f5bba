import { parseUrl } from "../url.ts";
import { blocksOf } from "./blocks.ts";
import { type Element, findAll, rawText } from "./elements.ts";
import { InlineWriter, oneLine } from "./inline.ts";
import { parseTree } from "./tree.ts";

/** The share of a page's text from which its `main` or its `article` is all that is read. */
const MAIN_SHARE = 0.25;
const ARTICLE_SHARE = 0.5;

export interface Markdown {
  readonly text: string;
  readonly whole: boolean;
}

/** What a reader came to the page at `url` for. It is meant for a model, so the page's text is not escaped. */
export function htmlToMarkdown(html: string, url: URL): Markdown {
  const { root, title, baseHref, whole } = parseTree(html);
  const base = parseUrl(baseHref ?? "", url) ?? url;
  const blocks = blocksOf(substanceOf(root).children, new InlineWriter(base));
  const name = title && oneLine(rawText(title));
  if (name && blocks[0] !== `# ${name}`) blocks.unshift(`# ${name}`);
  return { text: blocks.join("\n\n"), whole };
}

function substanceOf(root: Element): Element {
  const mains = findAll(root, ({ name, attributes }) => name === "main" || attributes.get("role") === "main");
  const articles = findAll(root, ({ name }) => name === "article");
  return (
    soleHolder(mains, root.textLength * MAIN_SHARE) ??
    soleHolder(articles, root.textLength * ARTICLE_SHARE) ??
    root
  );
}

/** Several articles are an index or a thread, of which none should be dropped. */
function soleHolder([first, second]: readonly Element[], textLength: number): Element | undefined {
  return first && !second && first.textLength >= textLength ? first : undefined;
}
