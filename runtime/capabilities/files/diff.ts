const CONTEXT_LINES = 2;
/** Finding the shortest diff takes time by the lines times the changes, and holds up every chat meanwhile. */
const MAX_EFFORT = 2_000_000;
const MAX_CHANGED_LINES = 1000;
const MAX_COMPARED_LINES = 100_000;

/** A unified diff, for the card. Where that would take long, the changed stretch is shown whole: all the old, then all the new. */
export async function diffOf(path: string, before: string | undefined, after: string): Promise<string> {
  const [old, fresh] = [linesOf(before ?? ""), linesOf(after)];
  const skipped = Math.max(commonLength(old, fresh) - CONTEXT_LINES, 0);
  const [oldRest, freshRest] = [old.slice(skipped), fresh.slice(skipped)];
  const tail = Math.max(commonLength(oldRest.toReversed(), freshRest.toReversed()) - CONTEXT_LINES, 0);

  const lines = await hunksOf(
    oldRest.slice(0, oldRest.length - tail),
    freshRest.slice(0, freshRest.length - tail),
    skipped,
  );
  return `${path}${before === undefined ? " (new file)" : ""}\n${lines.join("\n").replace(/\r$/gm, "")}`;
}

async function hunksOf(old: string[], fresh: string[], skipped: number): Promise<string[]> {
  const { structuredPatch } = await import("diff");
  const size = old.length + fresh.length;
  const maxEditLength = Math.min(MAX_CHANGED_LINES, Math.floor(MAX_EFFORT / size));
  const textOf = (lines: string[]): string => lines.map((line) => `${line}\n`).join("");

  const patch =
    size <= MAX_COMPARED_LINES &&
    structuredPatch("", "", textOf(old), textOf(fresh), "", "", { context: CONTEXT_LINES, maxEditLength });
  if (patch) return patch.hunks.flatMap((hunk) => [`@@ line ${skipped + hunk.oldStart} @@`, ...hunk.lines]);

  const marked = (mark: string, lines: string[]): string[] =>
    lines.length > 0 ? [mark + lines.join(`\n${mark}`)] : [];
  return [`@@ line ${skipped + 1} @@`, ...marked("-", old), ...marked("+", fresh)];
}

function linesOf(text: string): string[] {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

function commonLength(one: readonly string[], other: readonly string[]): number {
  const differs = one.findIndex((line, index) => line !== other[index]);
  return differs === -1 ? one.length : differs;
}
