import type { Section } from "./layout/sections.ts";
import type { Span } from "./markdown/tree.ts";

/** The words without styling. A link's address follows its label. */
export function plainText(sections: readonly Section[]): string {
  return sections.map(plainSection).join("\n");
}

function plainSection(section: Section): string {
  if (section.kind === "code") return section.text;
  const prefix = section.kind === "quote" ? "> " : "";
  return section.lines.map((line) => (prefix + plainLine(line)).trimEnd()).join("\n");
}

function plainLine(spans: readonly Span[]): string {
  let line = "";
  let label = "";
  for (const [index, { text, link }] of spans.entries()) {
    line += text;
    if (!link) continue;
    label += text;
    if (spans[index + 1]?.link === link) continue;
    if (label !== link && `mailto:${label}` !== link) line += ` (${link})`;
    label = "";
  }
  return line;
}
