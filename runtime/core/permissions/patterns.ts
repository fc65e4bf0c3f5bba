/** In a pattern, `*` matches any text, including slashes and dots. A backslash escapes it. */

/** The literal pieces between the stars. */
function piecesOf(pattern: string): string[] {
  if (!pattern.includes("\\")) return pattern.split("*");
  const pieces = [""];
  for (const [token, escaped] of pattern.matchAll(/\\(.)|[^\\*]+|./gs)) {
    if (token === "*") pieces.push("");
    else pieces[pieces.length - 1] += escaped ?? token;
  }
  return pieces;
}

/** The pattern that matches this text and no other. */
export function exactly(text: string): string {
  return text.replace(/[\\*]/g, "\\$&");
}

export function matches(pattern: string, text: string): boolean {
  if (!/[*\\]/.test(pattern)) return pattern === text;
  const [first = "", ...rest] = piecesOf(pattern);
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;

  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found === -1) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** Whether it matches everything that starts with `prefix`. */
export function covers(pattern: string, prefix: string): boolean {
  const pieces = piecesOf(pattern);
  return pieces.length > 1 && pieces.at(-1) === "" && matches(pattern, prefix);
}

/** Whether it could match anything that starts with `prefix` and with none of `except`. */
export function reachesInto(pattern: string, prefix: string, except: readonly string[]): boolean {
  const [head = "", ...rest] = piecesOf(pattern);
  if (except.some((other) => head.startsWith(other))) return false;
  return head.startsWith(prefix) || (rest.length > 0 && prefix.startsWith(head));
}

/** Whether `wide` matches everything that `narrow` does. */
export function contains(wide: string, narrow: string): boolean {
  // No resource contains this character, so only a star can match it.
  return matches(wide, piecesOf(narrow).join("\0"));
}
