/** Each file is read back by another library than the one that wrote it. */
import { createCanvas } from "@napi-rs/canvas";
import { DomUtils, parseDocument } from "htmlparser2";
import mammoth from "mammoth";
import { PDFDocument } from "pdf-lib";
import readWorkbook from "read-excel-file/node";
import { describe, expect, test } from "vitest";
import { chartInput, sheetsInput } from "../../../runtime/capabilities/documents/inputs.ts";
import { drawChart } from "../../../runtime/capabilities/documents/make/chart.ts";
import { blocksOf, picturesIn } from "../../../runtime/capabilities/documents/make/markdown.ts";
import { makeSlides } from "../../../runtime/capabilities/documents/make/slides.ts";
import { makeWord } from "../../../runtime/capabilities/documents/make/word.ts";
import { makeWorkbook } from "../../../runtime/capabilities/documents/make/workbook.ts";
import { unzipped } from "../../support/documents.ts";

const CHART = { type: "bar", title: "Sales", labels: ["a", "b"], series: [{ values: [10, 30] }] };
const MARKDOWN = `# 季度报告

For the **team** <b>&\u0001

## 其中**“华东”**最好

- one **bold** [link](https://example.com/?a=1&b=2) [file](file:///etc/passwd)
  - two

3. three

| 地区 | Amount |
|---|---|
| a \\| b | 1,250 |

Notes: smile

## Figures

![A photo](photo.webp)

\`\`\`chart
${JSON.stringify(CHART)}
\`\`\``;

const manuscript = (markdown: string) => ({
  blocks: blocksOf(markdown),
  pictures: new Map([["photo.webp", createCanvas(40, 20).toBuffer("image/webp")]]),
});
const columns = (...headers: string[]) => headers.map((header) => ({ header }));
const elements = (xml: string, name: string) =>
  DomUtils.getElementsByTagName(name, parseDocument(xml, { xmlMode: true }));

async function workbook(sheets: object[]) {
  const { content, notes } = await makeWorkbook(sheetsInput.parse(sheets));
  const xml = unzipped(content)["xl/worksheets/sheet1.xml"];
  const formulas = elements(xml, "f").map((formula) => DomUtils.textContent(formula));
  return { sheets: await readWorkbook(Buffer.from(content)), xml, formulas, notes };
}

describe("a workbook", () => {
  test("has its sheets, typed cells, formulas and widths, and text that begins with = stays text", async () => {
    const { sheets, xml, formulas } = await workbook([
      {
        name: "销售",
        columns: [
          { header: "品名", width: 33 },
          { header: "金额", format: "#,##0.00" },
          ...columns("When", "Paid"),
        ],
        rows: [
          ["=1+1", 1234567890.5, { date: "2026-03-31 14:30" }, true],
          ["007\u0000", { formula: "=B2*2" }],
        ],
      },
      { name: "Empty", columns: columns("=HYPERLINK(A2)"), rows: [] },
    ]);
    expect(sheets).toEqual([
      {
        sheet: "销售",
        data: [
          ["品名", "金额", "When", "Paid"],
          ["=1+1", 1234567890.5, expect.any(Date), true],
          ["007", 2469135781, null, null],
        ],
      },
      { sheet: "Empty", data: [["=HYPERLINK(A2)"]] },
    ]);
    expect(sheets[0].data[1][2].getTime()).toBeCloseTo(Date.UTC(2026, 2, 31, 14, 30), -1);
    expect(formulas).toEqual(["B2*2"]);
    const [asked, fitted] = elements(xml, "col").map(({ attribs }) => Number(attribs.width));
    expect(asked).toBe(33);
    expect(fitted).toBeGreaterThan("1,234,567,890.50".length);
  });

  test("holds the results of plain formulas, and no guess at any other", async () => {
    const results = {
      "1+2*3-8/2/2": 5,
      "-(A2-A3)*50%": 1,
      "SUM('It''s'!$A$1:A9,1)": 8,
      "round(AVERAGE(A2:A4)/-2,0)": -2,
      "COUNT(A1:A5)+MAX(A2,A3)-MIN(A2:A3)+A5": 4,
      "ROUND(1.005,2)": 1.01,
      "B2*2": 10,
      "1/(1/A5)": null,
      "A4+1": null,
      "2^3": null,
      "SUM(B2:B30)": null,
      'CONCAT("IFS(;",A2)': null,
    };
    const given = [2, 4, "text"];
    const rows = Object.keys(results).map((formula, index) => [given[index] ?? null, { formula }]);
    const { sheets, formulas, notes } = await workbook([
      { name: "One", columns: columns("a", "b"), rows },
      { name: "It's", columns: columns("a"), rows: [[7]] },
    ]);
    expect(rows.map((_, index) => sheets[0].data[index + 1]?.[1] ?? null)).toEqual(Object.values(results));
    expect(formulas.at(-1)).toBe('_xlfn.CONCAT("IFS(;",A2)');
    expect(notes).toEqual([expect.stringContaining("B9")]);
  });

  test.each([
    [{ rows: [[{ formula: "SUM(A1:A2" }]] }, "formula in S!A2"],
    [{ rows: [[{ formula: "SUM(A1;A2)" }]] }, "commas between"],
    [{ rows: [[{ date: "2026-02-30" }]] }, "2026-02-30 in S!A2"],
    [{ rows: [[1, 2]] }, "Row 2 has more cells"],
    [{ name: "a/b" }, "holds none of"],
  ])("%j is refused", async (fault, cause) => {
    await expect(workbook([{ name: "S", columns: columns("a"), rows: [], ...fault }])).rejects.toThrow(cause);
  });
});

test("a document has real headings, lists, tables, links and pictures", async () => {
  const { content } = await makeWord(manuscript(MARKDOWN));
  const { value } = await mammoth.convertToHtml({ buffer: content }, { styleMap: ["p.Title => h6"] });
  expect(value.replace(/;base64,[^"]+/g, "").replace(/<\/?(thead|tbody)>/g, "")).toBe(
    [
      "<h6>季度报告</h6><p>For the <strong>team</strong> &lt;b&gt;&amp;</p><h1>其中<strong>“华东”</strong>最好</h1>",
      '<ul><li>one <strong>bold</strong> <a href="https://example.com/?a=1&amp;b=2">link</a> [file](file:///etc/passwd)',
      "<ul><li>two</li></ul></li></ul><ol><li>three</li></ol>",
      "<table><tr><th><p><strong>地区</strong></p></th><th><p><strong>Amount</strong></p></th></tr>",
      "<tr><td><p>a | b</p></td><td><p>1,250</p></td></tr></table><p>Notes: smile</p><h1>Figures</h1>",
      '<p><img alt="A photo" src="data:image/png" /></p><p>A photo</p><p><img alt="Sales" src="data:image/png" /></p>',
    ].join(""),
  );
});

describe("a deck", () => {
  async function deck(markdown: string) {
    const parts = unzipped((await makeSlides(manuscript(markdown))).content);
    const slides = Object.keys(parts).flatMap((path) =>
      /slides\/slide\d+\.xml$/.test(path) ? parts[path] : [],
    );
    const linesOf = (xml: string) =>
      elements(xml, "a:p")
        .filter(({ children }) => children.some(({ name }) => name === "a:r"))
        .map((line) => DomUtils.textContent(DomUtils.getElementsByTagName("a:t", line)));
    return { parts, slides, lines: slides.map(linesOf) };
  }

  test("has a cover, bullets, tables, pictures and notes, and keeps to the format", async () => {
    const { parts, slides, lines } = await deck(MARKDOWN);
    expect(lines).toEqual([
      ["季度报告", "For the team <b>&"],
      [
        "其中“华东”最好",
        "one bold link [file](file:///etc/passwd)",
        "two",
        "three",
        "地区",
        "Amount",
        "a | b",
        "1,250",
      ],
      ["Figures", "A photo"],
    ]);
    expect(parts["ppt/notesSlides/notesSlide2.xml"]).toContain("smile");
    expect(parts["ppt/slides/_rels/slide2.xml.rels"]).toContain('"https://example.com/?a=1&amp;b=2"');
    expect([elements(slides[1], "a:buChar").length, elements(slides[2], "p:pic").length]).toEqual([2, 2]);
    expect(elements(slides[1], "a:buAutoNum")[0].attribs.startAt).toBe("3");

    expect(elements(slides[1], "a:pPr").filter(({ prev }) => prev)).toEqual([]);
    const ids = elements(slides[1], "p:cNvPr").map(({ attribs }) => attribs.id);
    expect(ids).toEqual([...new Set(ids)]);
    const declared = elements(parts["[Content_Types].xml"], "Override").map(
      ({ attribs }) => attribs.PartName,
    );
    expect(declared.filter((path) => !parts[path.slice(1)])).toEqual([]);
  });

  test("goes on over further slides rather than past the edge, and loses nothing", async () => {
    const items = Array.from({ length: 30 }, (_, index) => `item${index}`);
    const markdown = [
      "## Long",
      items.map((item) => `- ${item}`).join("\n"),
      `| Head |\n|-|\n${items.map((item) => `| ${item} |`).join("\n")}`,
      `\`\`\`\n${items.join("\n")}\n\`\`\``,
      items.map((item) => `${item} ${"很长的句子。".repeat(10)}`).join(" "),
    ];
    const { slides, lines } = await deck(markdown.join("\n\n"));
    expect(lines.join(" ").match(/item\d+/g)).toEqual(Array(4).fill(items).flat());
    expect(lines.map(([title]) => title)).toEqual(slides.map(() => "Long"));
    for (const slide of slides) {
      for (const { attribs, next } of elements(slide, "a:off"))
        expect(Number(attribs.y) + Number(next.attribs.cy)).toBeLessThanOrEqual(7.5 * 914_400);
      if (slide.includes("<a:tbl>")) expect(slide).toContain(">Head<");
    }
  });
});

test.each([
  ["| a |\n|-|\n| 1 | 2 |", "more cells than"],
  ["![x](https://example.com/x.png)", "path in the workspace"],
  ["| a |\n|-|\n| ![x](x.png) |", "line of its own"],
  ['```chart\n{"type":"pie","labels":["a"],"series":[{"values":[-1]}]}\n```', "positive values"],
  ['```chart\n{"type":"bar","labels":["a","b"],"series":[{"values":[1]}]}\n```', "needs 2 values"],
  ["---", "nothing to show"],
])("the Markdown %j is refused rather than shown in part", (markdown, cause) => {
  expect(() => blocksOf(markdown)).toThrow(cause);
});

test("the pictures are found for the gate, also beside a table, and too many are refused", () => {
  expect(picturesIn(`${MARKDOWN}\n\n![b][b] \`![](code.png)\`\n\n[b]: <a b.png>`)).toEqual([
    "photo.webp",
    "a b.png",
  ]);
  expect(() => picturesIn("![](a)".repeat(30_000))).toThrow("up to 100 pictures");
});

describe("a chart", () => {
  /** How many pixels have each series' colour, on the left and on the right. PDF-LIB has a PNG decoder of its own. */
  async function painted(chart: object) {
    const { embedder } = await (await PDFDocument.create()).embedPng(drawChart(chartInput.parse(chart)));
    const pixels = Buffer.from(embedder.image.rgbChannel);
    const counts = [0x2f6db5, 0xf0913a].map((color) => ({ color, left: 0, right: 0 }));
    for (let at = 0; at < pixels.length / 3; at++) {
      const count = counts.find(({ color }) => color === pixels.readUIntBE(at * 3, 3));
      if (count) count[at % embedder.width < embedder.width / 2 ? "left" : "right"]++;
    }
    return counts.map(({ left, right }) => ({ left, right, all: left + right }));
  }

  test("draws bars and slices in proportion to their values", async () => {
    const [bars] = await painted(CHART);
    expect(bars.right / bars.left).toBeCloseTo(3, 1);
    const [small, large] = await painted({ ...CHART, type: "pie" });
    expect(large.all / small.all).toBeCloseTo(3, 0);
    const series = [{ values: [10, -10] }, { values: [20, -20] }];
    const [first, second] = await painted({ ...CHART, series, stacked: true, horizontal: true });
    expect(second.all / first.all).toBeCloseTo(2, 1);
  });

  test.each([[[0, 0]], [[5, 5]], [[-0.001, -0.002]], [[1e15, null]]])("draws the line %j", async (values) => {
    const [line] = await painted({ ...CHART, type: "line", series: [{ values }] });
    expect(line.left).toBeGreaterThan(100);
  });

  test("is refused with the remedy when the host has no font for one of its letters", () => {
    expect(() => drawChart(chartInput.parse({ ...CHART, title: "\u{3134a}" }))).toThrow("fonts-noto-cjk");
  });
});
