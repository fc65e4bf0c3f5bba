/** Shorter values are placeholders such as "ollama", and hiding them would only garble ordinary words. */
const MIN_LENGTH = 8;

/** Every credential that this process has known, replaced ones too. */
export class Secrets {
  private readonly forms = new Set<string>();
  private pattern: RegExp | undefined;

  add(values: readonly string[]): void {
    for (const value of values.filter(({ length }) => length >= MIN_LENGTH)) {
      this.forms.add(value).add(encodeURIComponent(value));
    }
    // The longest first, since one secret can hold another.
    const longestFirst = [...this.forms].sort((a, b) => b.length - a.length);
    this.pattern =
      longestFirst.length > 0 ? new RegExp(longestFirst.map(patternOf).join("|"), "g") : undefined;
  }

  readonly redact = (text: string): string => (this.pattern ? text.replace(this.pattern, "[secret]") : text);
}

/** Also matches the secret once it has been escaped for Markdown or JSON, which put backslashes before symbols. */
function patternOf(secret: string): string {
  return secret.replace(
    /[^A-Za-z\d]/g,
    (symbol) => `\\\\{0,3}\\u${symbol.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
