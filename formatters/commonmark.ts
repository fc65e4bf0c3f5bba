/** How CommonMark writes code and addresses, for the dialects that follow it there. */

/** More backticks than the code has in a row. */
function backticksAround(code: string, atLeast: number): string {
  const runs = code.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((count, run) => Math.max(count, run.length + 1), atLeast));
}

export function fenced(code: string, language: string): string {
  const fence = backticksAround(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** A reader takes one space off each end, unless there is nothing else. */
export function inlineCode(code: string): string {
  const ticks = backticksAround(code, 1);
  const padding = /^[` ]|[` ]$/.test(code) && code.trim() !== "" ? " " : "";
  return ticks + padding + code + padding + ticks;
}

/** An address for inside a link's brackets. `ampersand` stands for an `&` that would open an entity. */
export function linkTarget(address: string, ampersand = "&amp;"): string {
  return address
    .replaceAll("(", "%28")
    .replaceAll(")", "%29")
    .replace(/&(?=#?\w+;)/g, ampersand);
}
