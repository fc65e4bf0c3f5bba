import { defuse, holdsAddress } from "./addresses.ts";
import type { FormatOptions, Formatter, Part } from "./formatter.ts";
import { layOut } from "./layout/layout.ts";
import { type Line, linesOf } from "./layout/line.ts";
import { type Section, sectionsOf } from "./layout/sections.ts";
import { split } from "./layout/split.ts";
import { parse } from "./markdown/parse.ts";
import { isBlank } from "./markdown/tree.ts";
import { plainText } from "./plain.ts";

/** All that differs between platforms. */
export interface Dialect {
  /** The widest table, in monospace columns, that the platform shows without wrapping. */
  readonly gridColumns: number;
  render(section: Section): string;
  /** For a platform that reads some syntax even in unstyled text. */
  escapePlain?(text: string): string;
  fits(markup: string, plain: string): boolean;
}

export function formatterFor(dialect: Dialect): Formatter {
  return (markdown: string, { draft = false }: FormatOptions = {}): Part[] => {
    const lines = linesFor(normalized(markdown), dialect, draft);
    const shown = draft ? lines.map(defused) : lines;
    const runs = split(shown, (run) => dialect.fits(...rendered(sectionsOf(run), dialect)));
    return runs.flatMap((run) => partOf(run, dialect) ?? []);
  };
}

/** The marks that HTML and Slack's mrkdwn both reserve. */
export function escapeEntities(text: string): string {
  if (!/[&<>]/.test(text)) return text;
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Platforms refuse a NUL or half a surrogate pair. */
function normalized(markdown: string): string {
  return markdown.replace(/\r\n?/g, "\n").replace(/[\0\p{Cs}]/gu, "\ufffd");
}

/** Text that is all syntax, such as a lone `#`, is shown as it was written. */
function linesFor(markdown: string, dialect: Dialect, draft: boolean): Line[] {
  const lines = layOut(parse(markdown, draft), dialect.gridColumns);
  return lines.every((line) => isBlank(line.spans)) ? linesOf([{ text: markdown }]) : lines;
}

function defused(line: Line): Line {
  return { ...line, spans: defuse(line.spans) };
}

function rendered(sections: readonly Section[], dialect: Dialect): [markup: string, plain: string] {
  const plain = plainText(sections);
  const markup = sections.map((section) => dialect.render(section)).join("\n");
  return [markup, dialect.escapePlain?.(plain) ?? plain];
}

function partOf(run: readonly Line[], dialect: Dialect): Part | undefined {
  const sections = sectionsOf(run);
  if (sections.length === 0) return undefined;
  const [markup, plain] = rendered(sections, dialect);
  const linked = run.some((line) => line.spans.some((span) => span.link));
  return { markup, plain, hasLinks: linked || holdsAddress(plain) };
}
