import { type Block, type Paragraph, plainOf, type Span } from "./blocks.ts";
import { BODY, type Content, heightOf } from "./slide-layout.ts";

const NOTES = /^(notes?|备注)\s*[:：]\s*/i;

/** What lies under one heading. */
export interface Section {
  readonly title: string;
  readonly isCover: boolean;
  readonly contents: Content[];
  readonly notes: string[];
}

export function sectionsOf(blocks: readonly Block[]): Section[] {
  const sections: Section[] = [];
  const begin = (title: string, isCover = false): Section => {
    const section = { title, isCover, contents: [], notes: [] };
    sections.push(section);
    return section;
  };
  let current: Section | undefined;
  for (const block of blocks) {
    if (block.kind === "rule") current = undefined;
    else if (block.kind === "heading" && (block.level <= 2 || !current))
      current = begin(plainOf(block.spans), block.level === 1);
    else {
      current ??= begin("");
      const text = block.kind === "paragraph" && !block.item ? plainOf(block.spans) : "";
      if (NOTES.test(text)) current.notes.push(text.replace(NOTES, ""));
      else current.contents.push(block.kind === "heading" ? subheading(block.spans) : block);
    }
  }
  // A # heading with more than a subtitle under it was meant as an ordinary slide.
  return sections.map((section) => ({
    ...section,
    isCover: section.isCover && isSubtitle(section.contents),
  }));
}

function subheading(spans: readonly Span[]): Paragraph {
  return { kind: "paragraph", depth: 0, spans: spans.map((span) => ({ ...span, bold: true })) };
}

function isSubtitle(contents: readonly Content[]): boolean {
  const isProse = (content: Content): content is Paragraph => content.kind === "paragraph" && !content.item;
  return contents.every(isProse) && heightOf(contents, BODY.w, 20) <= 1.8;
}
