/** Holds back a last line of bare markers, which is about to become a list item, a fence or a table's rule. */
export function withoutUnfinishedLine(markdown: string): string {
  const start = markdown.lastIndexOf("\n") + 1;
  return /^[-=+*_#>|:`~ ]*$/.test(markdown.slice(start)) ? markdown.slice(0, start) : markdown;
}

/** Finishes the inline syntax at the end of a draft, so that its markers do not flash by. */
export function finishInline(source: string): string {
  const text = source
    .replace(/!?\[([^[\]]*)\]\([^()]*$/, "$1")
    .replace(/(?<!\S)!?\[([^[\]\n]*)$/, "$1")
    .replace(/(?<![*~])[*~]+$/, "")
    .trimEnd();

  const open: string[] = [];
  for (const { 0: marker, index } of text.matchAll(/\\.|`+|\*\*?|~~|\b_|_\b/g)) {
    const innermost = open.at(-1);
    if (marker === innermost) open.pop();
    else if (!innermost?.startsWith("`") && opens(marker, text, index)) open.push(marker);
  }
  if (text.endsWith("`") && open.at(-1) === "`") return finishWith(text.slice(0, -1), open.slice(0, -1));
  return finishWith(text, open);
}

function opens(marker: string, text: string, index: number): boolean {
  if (marker.startsWith("\\")) return false;
  if (marker.startsWith("`")) return true;
  return !/[\w/]/.test(text.charAt(index - 1)) && /[^\s._]/.test(text.charAt(index + marker.length));
}

function finishWith(text: string, open: readonly string[]): string {
  return text.trimEnd() + open.toReversed().join("");
}
