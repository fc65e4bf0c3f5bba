import { type Archive, type Relation, targetOf } from "./archive.ts";
import { chartsOf, labelled } from "./drawings.ts";
import { Numbering, setting, withId } from "./numbering.ts";
import type { Piece } from "./part.ts";
import { markdownTable } from "./table.ts";
import { all, attribute, type Element } from "./xml.ts";

const MARKS = new Map(Object.entries({ tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** Settings, and what tracked changes have taken out. */
const UNREAD = new Set(["pPr", "rPr", "del", "moveFrom"]);
const NOTES = ["footnote", "endnote", "comment"];
const MAX_STYLE_DEPTH = 10;

/** As Markdown, with tracked changes accepted. Headers, footnotes and comments follow the body. */
export async function readWord(document: Element, relations: Relation[], archive: Archive): Promise<Piece[]> {
  const partOf = (kind: string): Promise<Element | undefined> => archive.xml(targetOf(relations, kind));
  const numbering = new Numbering(await partOf("numbering"));
  const prose = new Prose(await partOf("styles"), numbering, relations, await chartsOf(relations, archive));
  const parts = [prose.of(document)];

  for (const { kind, target } of relations.filter(({ kind }) => kind === "header" || kind === "footer")) {
    const text = prose.of(await archive.xml(target));
    if (/\p{L}/u.test(text) && !parts.includes(`[Page ${kind}] ${text}`))
      parts.push(`[Page ${kind}] ${text}`);
  }
  for (const kind of NOTES) {
    for (const note of all(await partOf(`${kind}s`), kind)) {
      const [text, author] = [prose.of(note), attribute(note, "author")];
      if (text) parts.push(`[${kind} ${attribute(note, "id")}${author ? `, by ${author}` : ""}] ${text}`);
    }
  }
  return [{ text: parts.filter(Boolean).join("\n\n") }];
}

class Prose {
  constructor(
    private readonly styles: Element | undefined,
    private readonly numbering: Numbering,
    private readonly relations: readonly Relation[],
    private readonly chartText: (use: Element) => string,
  ) {}

  of(container: Element | undefined): string {
    const blocks = all(container, "p", "tbl").map((block) =>
      block.name === "p" ? this.paragraph(block) : this.table(block),
    );
    return blocks.filter(Boolean).join("\n\n");
  }

  private table(table: Element): string {
    const cellsOf = (cell: Element): string[] => {
      const span = Math.min(Number(setting(cell, "tcPr", "gridSpan")) || 1, 64);
      return [this.of(cell), ...Array<string>(span - 1).fill("")];
    };
    return markdownTable(all(table, "tr").map((row) => all(row, "tc").flatMap(cellsOf)));
  }

  private paragraph(paragraph: Element): string {
    const lineage = [paragraph, ...this.stylesFrom(setting(paragraph, "pPr", "pStyle"))];
    const inherited = (...names: string[]): string | undefined =>
      lineage.map((holder) => setting(holder, ...names)).find((value) => value !== undefined);
    const text = this.inline(paragraph).trim();
    if (!text) return "";

    // A style's id is in the author's language, and its name always in English.
    const style = inherited("name")?.toLowerCase() ?? "";
    const level = style === "title" ? 1 : Number(/^heading (\d)$/.exec(style)?.[1] ?? 0);
    const listId = inherited("pPr", "numPr", "numId");
    const depth = Math.min(Number(inherited("pPr", "numPr", "ilvl") ?? 0), 8);
    const label = listId && this.numbering.next(listId, depth);
    const opening = level > 0 ? `${"#".repeat(level)} ` : label ? "  ".repeat(depth) : "";
    return `${opening}${label ? `${label} ` : ""}${text}`;
  }

  /** A style, and those that it is based on. */
  private stylesFrom(id: string | undefined, depth = 0): Element[] {
    const style = id && depth < MAX_STYLE_DEPTH && withId(this.styles, "style", "styleId", id);
    return style ? [style, ...this.stylesFrom(setting(style, "basedOn"), depth + 1)] : [];
  }

  private inline(element: Element): string {
    const { name } = element;
    if (UNREAD.has(name)) return "";
    if (name === "t") return element.text;
    if (name === "chart") return this.chartText(element);
    if (name === "txbxContent") return `\n${this.of(element)}\n`;
    if (name === "drawing" && all(element, "pic").length > 0 && all(element, "txbxContent").length === 0)
      return labelled("Picture", all(element, "docPr")[0]?.attributes.descr);
    const note = NOTES.find((kind) => name === `${kind}Reference`);
    if (note) return `[${note} ${attribute(element, "id")}]`;

    const text = MARKS.get(name) ?? element.children.map((inner) => this.inline(inner)).join("");
    const link = name === "hyperlink" && this.addressOf(element);
    return link && link !== text ? `[${text}](${link})` : text;
  }

  private addressOf(link: Element): string | undefined {
    return this.relations.find(({ id, kind }) => kind === "hyperlink" && id === attribute(link, "id"))
      ?.target;
  }
}
