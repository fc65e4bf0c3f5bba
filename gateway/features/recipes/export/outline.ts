/** A recipe as it is put together for export. All that goes into it has its secrets and chats turned into inputs. */

import { stringify } from "yaml";
import type { BundledFile } from "../../../../runtime/capabilities/skills/bundle.ts";
import type { Skill } from "../../../../runtime/capabilities/skills/library.ts";
import { Refusal } from "../../../../runtime/core/errors.ts";
import { SKILLS } from "../../../../runtime/core/workspaces.ts";
import type { Path } from "../../../config/document.ts";
import type { FeatureDeps } from "../../../feature.ts";
import { takesSecrets } from "../filling.ts";
import { type Input, RECIPE_FILE, SECTION_KEYS, type Section, WORKSPACE_INPUT } from "../manifest.ts";
import { keyOf, type Written, writtenIn } from "../settings.ts";
import { SecretFilter } from "./secret-filter.ts";

const REFERENCE = /\$\{([A-Za-z_]\w*)\}/g;
const OF_THIS_MACHINE = ["proxy", "certificate"];

type Declared = Pick<Input, "type" | "description"> & Partial<Input>;

export interface Exported {
  readonly files: readonly BundledFile[];
  /** What was left out or changed, for whoever exports. */
  readonly warnings: readonly string[];
}

export class Outline {
  readonly written: Written;
  readonly warnings: string[] = [];
  private readonly inputs = new Map<string, { name: string; input: Declared }>();
  private readonly sections = {
    mcp: new Map(),
    apis: new Map(),
    apps: new Map(),
    actions: new Map(),
    triggers: new Map(),
    schedules: new Map<string, object>(),
  };
  private readonly permissions: object[] = [];
  private readonly files: BundledFile[] = [];
  private readonly secretFilter: SecretFilter;

  constructor(private readonly deps: FeatureDeps) {
    const document = deps.context.config.takeDocument();
    this.written = writtenIn(document);
    this.secretFilter = new SecretFilter(deps, document, (warning) => this.warnings.push(warning));
  }

  /** Declares an input, once for each thing that it `standsFor`, and gives its placeholder. */
  input(wish: string, standsFor: string, input: Declared): string {
    const key = `${input.type} ${standsFor}`;
    const stem = wish
      .toLowerCase()
      .replace(/\W+/g, "_")
      .replace(/^(?![a-z])/, "x")
      .slice(0, 60);
    const taken = new Set([WORKSPACE_INPUT, ...[...this.inputs.values()].map(({ name }) => name)]);
    const name = this.inputs.get(key)?.name ?? unlike(stem, taken, "_");
    if (!this.inputs.has(key)) this.inputs.set(key, { name, input });
    return `\${${name}}`;
  }

  chat(address: string, label: string): string {
    return this.input("chat", address, { type: "chat", label, description: label });
  }

  model(id: string): string {
    const { model = id } =
      this.deps.context.config.current.models.find((known) => known.id.toLowerCase() === id.toLowerCase()) ??
      {};
    return this.input("model", model, {
      type: "model",
      label: `The model in place of ${model}`,
      description: "The model",
      default: model,
    });
  }

  /** With `changes` in place of its own settings of those names. */
  addEntry(section: Section, name: string, changes: object = {}): void {
    const key = keyOf(this.written, section, name);
    if (!key || this.sections[section].has(key)) return;
    const settings = this.written[section][key] ?? {};
    for (const setting of OF_THIS_MACHINE.filter((one) => one in settings))
      this.warnings.push(`${section}.${key}.${setting} is left out, since it belongs to this machine.`);
    const kept = Object.entries(settings).filter(
      ([setting]) => !(setting in changes || OF_THIS_MACHINE.includes(setting)),
    );
    this.sections[section].set(key, {
      ...(this.portable(Object.fromEntries(kept), [section, key]) as object),
      ...changes,
    });
  }

  addRule(rule: object, changes: object): void {
    const kept = Object.entries(rule).filter(([setting]) => !(setting in changes));
    this.permissions.push({
      ...(this.portable(Object.fromEntries(kept), ["permissions", 0]) as object),
      ...changes,
    });
  }

  addSchedule(name: string, settings: object): void {
    const { schedules } = this.sections;
    schedules.set(unlike(name.slice(0, 190), schedules, " "), settings);
  }

  addFile(path: string, content: Buffer): void {
    this.files.push({ path, content });
  }

  async addSkill(skill: Skill): Promise<void> {
    try {
      const { files } = await this.deps.runtime.skills.library.contentsOf(skill);
      for (const { path, content } of files) this.addFile(`${SKILLS}/${skill.name}/${path}`, content);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.warnings.push(`The skill ${skill.name} is left out. ${error.message}`);
    }
  }

  finish(name: string, description: string): Exported {
    const sections = [...SECTION_KEYS, "schedules" as const].map((key) => [
      key,
      Object.fromEntries(this.sections[key]),
    ]);
    const inputs = Object.fromEntries([...this.inputs.values()].map(({ name, input }) => [name, input]));
    const filled = [["inputs", inputs], ...sections, ["permissions", this.permissions]].filter(
      ([, part]) => Object.keys(part).length > 0,
    );
    if (filled.length + this.files.length === 0) throw new Refusal("There is nothing to export.");

    const manifest = JSON.stringify({ version: 1, name, description, ...Object.fromEntries(filled) });
    const text = stringify(JSON.parse(this.secretFilter.text(RECIPE_FILE, manifest)), { lineWidth: 0 });
    const files = [
      { path: RECIPE_FILE, content: Buffer.from(text) },
      ...this.files.flatMap((file) => this.secretFilter.file(file)),
    ];
    return { files, warnings: this.warnings };
  }

  private portable(value: unknown, path: Path, previous = ""): unknown {
    if (Array.isArray(value))
      return value.map((item, index) =>
        this.portable(item, [...path, index], String(value[index - 1] ?? "")),
      );
    if (typeof value === "object" && value !== null)
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.portable(item, [...path, key])]),
      );
    if (typeof value !== "string") return value;

    const type = takesSecrets(path) ? "secret" : "text";
    if (type === "secret" && this.secretFilter.catches(value, path, previous)) {
      const description = `The whole value of ${path.join(".")}`;
      return this.input(`${String(path[1])}_${String(path.at(-1))}`, description, { type, description });
    }
    return value.replace(REFERENCE, (_, variable: string) =>
      this.input(variable, variable, { type, description: `For ${path.join(".")}` }),
    );
  }
}

/** A text of the database, in which a `${NAME}` was never a variable. */
export function verbatim(text: string): string {
  return text.replace(REFERENCE, (whole) => `$${whole}`);
}

function unlike(wish: string, taken: { has(name: string): boolean }, separator: string): string {
  let name = wish;
  for (let number = 2; taken.has(name); number++) name = `${wish}${separator}${number}`;
  return name;
}
