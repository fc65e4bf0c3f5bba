import { describe, expect, test } from "vitest";
import { htmlToMarkdown } from "../../../runtime/capabilities/web/html.ts";

const PAGE = "https://example.test/docs/page";
const PROSE = "Words that matter. ".repeat(10).trim();

function markdown(html: string): string {
  return htmlToMarkdown({ html, url: PAGE });
}

test.each([
  ["a title", "<title>A &amp;\n B</title><h2>C</h2><p>d\n  e<p>f<br>g", "# A & B\n\n## C\n\nd e\n\nf\ng"],
  ["a title that the page repeats", "<title>A</title><h1>A</h1>", "# A"],
  ["emphasis", "a<b> b <strong>c</strong></b> <em>d</em> <del>e</del><i></i>", "a **b c** *d* ~~e~~"],
  ["a link", '<a href="../a(1)?b=1&amp;c">go</a>', "[go](https://example.test/a%281%29?b=1&c)"],
  ["a base", '<base href="/v2/"><a href=a>go</a>', "[go](https://example.test/v2/a)"],
  ["links to nowhere", '<a href="#a">a</a> <a href="javascript:b()">b</a> <a href="//[">c</a>', "a b c"],
  ["a link around blocks", "<a href=/a><h2>News</h2><p>More</p></a>", "[News More](https://example.test/a)"],
  ["images", '<img src=a.png alt="A cat"><img src=b.png>', "[image: A cat]"],
  ["nested lists", "<ol start=9><li>a<li><p>b<ul><li>c<li>d</ul></ol>", "9. a\n10. b\n    - c\n    - d"],
  ["a list straight inside a list", "<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"],
  ["a quote", "<blockquote><p>a<p>b</blockquote><hr>", "> a\n> \n> b\n\n---"],
  ["code in a line", "<code>a_b</code> <code>`c`</code>", "`a_b` `` `c` ``"],
  [
    "a code block",
    '<pre><code class="language-js">\nif (a &lt; b)\n  <b>c</b>\n</code></pre>',
    "```js\nif (a < b)\n  c\n```",
  ],
  [
    "code in divs, with a fence",
    "<pre><div>```</div><div>a<br></div><div>b</div></pre>",
    "````\n```\na\nb\n````",
  ],
  [
    "a table without end tags",
    "<table><caption>Fees<tr><th>A<th>B<tr><td><p>1|2<td>3<br>4</table>",
    "Fees\n\n| A | B |\n| --- | --- |\n| 1\\|2 | 3 4 |",
  ],
  [
    "spanning cells",
    "<table><tr><td colspan=2>A<td>B<tr><td rowspan=2>1<td>2<td>3<tr><td>4<td>5</table>",
    "| A |  | B |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n|  | 4 | 5 |",
  ],
  ["a table for layout", "<table><tr><td>a<td><h2>B</h2><p>c</table>", "a\n\n## B\n\nc"],
  ["emphasis that never ends", "<b><h2>A</h2><p>b", "## A\n\nb"],
  ["a body that hides until scripts run", '<body style="display:none">a', "a"],
])("%s", (_name, html, expected) => {
  expect(markdown(html)).toBe(expected);
});

test.each([
  "<script>if (a < b) write('</p>no')</script>",
  "<style>no {}</style><!-- no -->",
  "<nav><a href=/>no</a></nav><div role=navigation>no</div>",
  "<p hidden>no<p aria-hidden=true>no</p>",
  '<span style="color: red; DISPLAY : none"><b>no</b></span>',
  "<svg><title>no</title><style/><path/></svg><svg/>",
  "<template><p>no</template><dialog>no</dialog><select><option>no</select>",
])("%s is left out", (html) => {
  expect(markdown(`${html}yes`)).toBe("yes");
});

describe("the substance", () => {
  test.each(["main", "article"])("is the %s when that holds the text", (tag) => {
    expect(markdown(`<header>Shop</header><${tag}>${PROSE}</${tag}><footer>Legal</footer>`)).toBe(PROSE);
  });

  test("is the whole page when main is nearly empty, or there are several articles", () => {
    expect(markdown(`<main>Hi</main><p>${PROSE}`)).toBe(`Hi\n\n${PROSE}`);
    expect(markdown(`<article>${PROSE}</article><article>Reply</article>`)).toBe(`${PROSE}\n\nReply`);
  });
});

describe("hostile pages", () => {
  test.each(["<div>", "<b><i>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<pre>", "<h1>"])(
    "text under 100 of %s is kept, and what is hidden there is not",
    (tags) => {
      const text = markdown(`${tags.repeat(100)}deep<script>secret</script>${"</x>".repeat(1000)}`);
      expect(text).toContain("deep");
      expect(text).not.toContain("secret");
    },
  );

  test("spans and links cannot multiply a page without bound", () => {
    expect(markdown("<table><tr><td colspan=999999999 rowspan=999999999>a<td>b").length).toBeLessThan(500);
    expect(markdown("<a href=a>a</a>".repeat(20_000)).match(/https:/g)).toHaveLength(10_000);
  });
});
