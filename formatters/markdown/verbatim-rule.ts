import type { StateInline } from "markdown-it";

/** Technical prose that Markdown would take for styling or escapes. Each is matched from its first symbol. */
const VERBATIM = {
  address: /(?<=[a-z]):\/\/[\w.~:/?#@!$&'()+,;=%-]*[A-Za-z\d/=]/,
  drivePath: /(?<=\b[A-Za-z]):\\[A-Za-z\d][^\s*`[\]]*/,
  networkPath: /(?<!\S)\\\\[A-Za-z\d.-]+\\[A-Za-z\d][^\s*`[\]]*/,
  continuedCommand: /(?<= )\\(?=\n)/,
  product: /(?<=[A-Za-z\d)])\*(?=[A-Za-z\d(])/,
  power: /(?<=[A-Za-z\d)])\*\*(?=\d)/,
  glob: /(?<=\/)\*\*?(?=\/|\.\w)|\*\*(?=\/\*[.\w])/,
  dunderInCode: /(?<=\w[./])__[a-z]+__|__[a-z]+__(?=\.\w|[(/])/,
  wellKnownDunder: /__(?:init|main|name|file|all|dict|str|repr|call|proto|pycache|tests)__/,
};

const ANY_VERBATIM = new RegExp(
  Object.values(VERBATIM)
    .map((pattern) => pattern.source)
    .join("|"),
  "y",
);

/** Keeps `__init__.py`, `2*3*4`, `C:\Users\.ssh` and the like as they were written. */
export function verbatimRule(state: StateInline, silent: boolean): boolean {
  ANY_VERBATIM.lastIndex = state.pos;
  const text = ANY_VERBATIM.exec(state.src)?.[0].slice(0, state.posMax - state.pos);
  if (!text) return false;
  if (!silent) state.pending += text;
  state.pos += text.length;
  return true;
}
