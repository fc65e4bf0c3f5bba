/**
 * Puts the inputs into a recipe. That happens after its YAML was parsed, inside single values, and in one pass,
 * so a value can add no key, no item and no further reference.
 */
import { exactly } from "../../../runtime/core/permissions/patterns.ts";
import { type ConfigDocument, type Path, referencesIn } from "../../config/document.ts";
import { ConfigError, suggest } from "../../config/problems.ts";
import type { Answer } from "./inputs.ts";
import { type Entry, SECTIONS, WORKSPACE_INPUT } from "./manifest.ts";

/** With a second dollar sign, it stands for itself. */
const PLACEHOLDER = /\$(\$?)\{([A-Za-z_]\w*)\}/g;

type Value = Pick<Answer, "value" | "variable">;

export class Filler {
  private readonly values: ReadonlyMap<string, Value>;

  constructor(
    answers: readonly Answer[],
    workspace: string,
    private readonly document: ConfigDocument,
  ) {
    this.values = new Map<string, Value>([
      [WORKSPACE_INPUT, { value: workspace }],
      ...answers.map((answer) => [answer.name, answer] as const),
    ]);
  }

  /** Undefined where the input that its `if` names was left out. */
  entry({ if: condition, ...settings }: Entry, path: Path): object | undefined {
    // An entry that is left out is filled in too, so that the recipe's author sees any mistake in it.
    const filled = this.settings(settings, path);
    return condition === undefined || this.named(condition, [...path, "if"]).value ? filled : undefined;
  }

  key(key: string, path: Path): string {
    if (referencesIn(key).length > 0) this.refuse([...path, key], "is a name, which cannot hold an input.");
    return key;
  }

  text(template: string, path: Path): string {
    const filled = template.replace(PLACEHOLDER, (whole, escaped: string, name: string, offset: number) =>
      escaped ? whole.slice(1) : this.valueAt(name, path, template.slice(0, offset)),
    );
    const own = takesSecrets(path) ? [...this.values.values()].map(({ variable }) => variable) : [];
    // Separate pieces can form a reference once joined, so the result is checked.
    if (isForConfig(path) && referencesIn(filled).some((name) => !own.includes(name)))
      this.refuse(path, "would read a variable of this installation. Declare an input instead.");
    return filled;
  }

  private settings(settings: object, path: Path): object {
    const filled = Object.entries(settings)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [this.key(key, path), this.any(value, [...path, key])]);
    // A rule without `who` or `resource` would match everything, so there an empty value is kept, and then refused.
    return Object.fromEntries(filled.filter(([, value]) => value !== "" || path[0] === "permissions"));
  }

  private any(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => this.any(item, [...path, index]));
    return typeof value === "object" && value !== null
      ? this.settings(value, path)
      : this.text(String(value), path);
  }

  private valueAt(name: string, path: Path, before: string): string {
    const { value, variable } = this.named(name, path);
    if (variable && !takesSecrets(path))
      this.refuse(
        path,
        `cannot hold the secret ${name}, which goes to a server, an API's headers, an action or a trigger's proof.`,
      );
    if (variable) return value && `\${${variable}}`;

    const place = `${String(path[0])}.${String(path[2])}`;
    const isArgument = place === "actions.run" || place === "mcp.command";
    if (isArgument && value.startsWith("-") && before.replace(PLACEHOLDER, "") === "")
      this.refuse(
        path,
        `would take the input ${name} for an option. Give a value that does not start with "-".`,
      );
    if ((place === "actions.run" || place === "triggers.text") && /[{}]/.test(value))
      this.refuse(
        path,
        `would take braces in the input ${name} for a placeholder. Give a value without them.`,
      );
    if (/^permissions\.(allow|deny)$/.test(place) || (place === "schedules.allow" && !before.includes("=")))
      this.refuse(path, "is a scope, which no input may choose.");
    return place === "permissions.resource" || place === "schedules.allow" ? exactly(value) : value;
  }

  private named(name: string, path: Path): Value {
    const found = this.values.get(name.toLowerCase());
    return (
      found ??
      this.refuse(path, `${name} is no input of this recipe. ${suggest(name, [...this.values.keys()])}`)
    );
  }

  private refuse(path: Path, text: string): never {
    throw new ConfigError([this.document.problem(path, text)]);
  }
}

function isForConfig([section]: Path): boolean {
  return section === "permissions" || String(section) in SECTIONS;
}

/** Where a secret is handed to a program or a service, and never shown to a model. */
export function takesSecrets([section, , key]: Path): boolean {
  if (section === "triggers") return key === "github" || key === "bearer";
  if (section === "apis") return key === "headers";
  return (section === "mcp" || section === "actions") && key !== "description" && key !== "params";
}
