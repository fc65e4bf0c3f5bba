import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt, { type Token } from "markdown-it";
import { expect, test } from "vitest";

const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs", { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name)),
];

const markdown = new MarkdownIt({ html: true });

function blocksOf(page: string): Token[] {
  return markdown.parse(readFileSync(page, "utf8"), {});
}

/** Where a link, a picture or a piece of HTML points. What only looks like one in code is none of these. */
function targetsOf(token: Token): string[] {
  if (token.type === "link_open") return [String(token.attrGet("href"))];
  if (token.type === "image") return [String(token.attrGet("src"))];
  if (token.type.startsWith("html_")) return token.content.match(/(?<=\b(?:href|src)=")[^"]*/g) ?? [];
  return token.children?.flatMap(targetsOf) ?? [];
}

/** As GitHub makes them: in small letters, without punctuation, and numbered where a heading comes again. */
function anchorsOf(page: string): string[] {
  const names = blocksOf(page)
    .filter((_, index, blocks) => blocks[index - 1]?.type === "heading_open")
    .map(({ children }) => (children ?? []).map(({ content }) => content).join(""))
    .map((title) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, "")
        .replaceAll(" ", "-"),
    );
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return earlier === 0 ? name : `${name}-${earlier}`;
  });
}

function resolves(target: string, page: string): boolean {
  const [path, anchor] = decodeURI(target).split("#");
  const file = path ? join(dirname(page), path) : page;
  return existsSync(file) && (!anchor || !file.endsWith(".md") || anchorsOf(file).includes(anchor));
}

test("every relative link and anchor in the README and the manual resolves", () => {
  const broken = PAGES.flatMap((page) =>
    blocksOf(page)
      .flatMap(targetsOf)
      .filter((target) => !URL.canParse(target) && !resolves(target, page))
      .map((target) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});
