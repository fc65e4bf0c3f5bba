/** Shorter values are placeholders such as "ollama", and hiding them would only garble ordinary words. */
const MIN_LENGTH = 8;
const KEPT_FORMS = 12;

/** Every credential that this process has known, replaced ones too. */
export class Secrets {
  private readonly forms = new Set<string>();
  private readonly rotating = new Map<string, string[]>();
  private pattern: RegExp | undefined;

  add(values: readonly string[]): void {
    for (const form of formsOf(values)) this.forms.add(form);
    this.compile();
  }

  /** For tokens that are replaced every hour. Only the latest of each holder are kept, or the pattern would grow for ever. */
  rotate(holder: string, values: readonly string[]): void {
    const known = this.rotating.get(holder) ?? [];
    const current = formsOf(values);
    if (current.every((form) => known.includes(form))) return;
    this.rotating.set(holder, [...new Set([...current, ...known])].slice(0, KEPT_FORMS));
    this.compile();
  }

  readonly redact = (text: string): string => (this.pattern ? text.replace(this.pattern, "[secret]") : text);

  private compile(): void {
    // The longest first, since one secret can hold another.
    const longestFirst = [...this.forms, ...[...this.rotating.values()].flat()].sort(
      (a, b) => b.length - a.length,
    );
    this.pattern =
      longestFirst.length > 0 ? new RegExp(longestFirst.map(patternOf).join("|"), "g") : undefined;
  }
}

function formsOf(values: readonly string[]): string[] {
  return values
    .filter(({ length }) => length >= MIN_LENGTH)
    .flatMap((value) => [value, encodeURIComponent(value)]);
}

/** Also matches the secret once it has been escaped for Markdown or JSON, which put backslashes before symbols. */
function patternOf(secret: string): string {
  return secret.replace(
    /[^A-Za-z\d]/g,
    (symbol) => `\\\\{0,3}\\u${symbol.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
