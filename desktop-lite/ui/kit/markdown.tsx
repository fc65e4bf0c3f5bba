import MarkdownIt, { type Token } from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { t } from "../language/t.ts";
import { CopyButton } from "./button.tsx";
import { Code, CodeBlock, OutsideLink } from "./text.tsx";

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true }).use(cjkFriendly);
// Or `notes.md` would be taken for a site in Moldova.
parser.linkify.set({ fuzzyLink: false });

/** Elements are made from the parser's tokens and never from a string, and a picture is only a link to one. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return createElement("div", { className: "prose" }, ...nodesOf(parser.parse(text, {}).values()));
});

/** Reads up to the token that closes the present element. */
function nodesOf(tokens: Iterator<Token>): ReactNode[] {
  const nodes: ReactNode[] = [];
  for (let next = tokens.next(); !next.done && next.value.nesting !== -1; next = tokens.next()) {
    const token = next.value;
    nodes.push(token.nesting === 1 ? parentOf(token, together(nodesOf(tokens))) : leafOf(token));
  }
  return nodes;
}

function together(nodes: ReactNode[]): ReactNode {
  return createElement(Fragment, null, ...nodes);
}

function parentOf(token: Token, content: ReactNode): ReactNode {
  if (token.hidden) return content;
  if (token.tag === "a") return <OutsideLink href={String(token.attrGet("href"))}>{content}</OutsideLink>;
  if (token.tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{content}</ol>;
  if (token.tag !== "table") return createElement(token.tag, null, content);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to be within a keyboard's reach
    <div tabIndex={0} className="overflow-x-auto">
      <table>{content}</table>
    </div>
  );
}

function leafOf(token: Token): ReactNode {
  switch (token.type) {
    case "inline":
      return together(nodesOf((token.children ?? []).values()));
    case "code_inline":
      return <Code>{token.content}</Code>;
    case "fence":
    case "code_block":
      return (
        <div className="flex items-start rounded-lg bg-sunken">
          <CodeBlock
            text={token.content.trimEnd()}
            isDiff={token.info === "diff"}
            className="min-w-0 flex-1"
          />
          <CopyButton text={token.content.trimEnd()} />
        </div>
      );
    case "softbreak":
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image":
      return (
        <OutsideLink href={String(token.attrGet("src"))}>{t`[Picture: ${token.content || "…"}]`}</OutsideLink>
      );
    default:
      return token.content;
  }
}
