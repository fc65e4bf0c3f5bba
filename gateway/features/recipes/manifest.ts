/** `recipe.yaml`, as far as it can be judged without its inputs. */
import { z } from "zod";
import { Refusal } from "../../../runtime/core/errors.ts";
import { decodeText, looksBinary } from "../../../runtime/core/text.ts";
import { ConfigDocument } from "../../config/document.ts";
import { ConfigError, explainIssue, pathOf } from "../../config/problems.ts";
import { formatVersion, oneOf, section, yesOrNo } from "../../config/values.ts";

export const RECIPE_FILE = "recipe.yaml";
export const INPUT_TYPES = ["text", "chat", "chats", "time", "model", "secret"] as const;
/** The input that every recipe has. */
export const WORKSPACE_INPUT = "workspace";
/** The sections of `foyer.yaml` whose entries have names, and what each entry is. */
export const SECTIONS = {
  mcp: "integration",
  apis: "api",
  apps: "app",
  actions: "action",
  triggers: "trigger",
} as const;
export type Section = keyof typeof SECTIONS;
export const SECTION_KEYS = Object.keys(SECTIONS) as Section[];

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_ENTRIES = 500;
const TOO_MANY = { error: `may have at most ${MAX_ENTRIES} entries.` };

export const recipeName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z][a-z\d-]{0,63}$/, {
    error: "must start with a letter, and hold at most 64 of a-z, digits and dashes.",
  });

const inputName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z]\w{0,63}$/, {
    error: "must start with a letter, and hold only letters, digits and underscores.",
  })
  .refine((name) => name !== WORKSPACE_INPUT, { error: "is given by Foyer. Choose another name." });

const inputSchema = section({
  type: oneOf(INPUT_TYPES).default("text"),
  label: z.string().max(1000).optional(),
  description: z.string().max(1000).default(""),
  default: z.string().optional(),
  optional: yesOrNo.default(false),
  generate: yesOrNo.default(false),
  groupsOnly: yesOrNo.default(false),
})
  .refine((input) => input.type !== "secret" || input.default === undefined, {
    error: "would be known to all who have the recipe. Use `generate: true`.",
    path: ["default"],
  })
  .refine((input) => input.type === "secret" || !input.generate, {
    error: "goes only with `type: secret`.",
    path: ["generate"],
  });

/** Its settings are validated once they are filled in, by the schemas of `foyer.yaml` or of a schedule. */
const entry = z.looseObject({ if: z.string().toLowerCase().optional() });

function named<Value extends z.ZodType>(name: z.ZodString, value: Value) {
  return z
    .record(name, value)
    .refine((all) => Object.keys(all).length <= MAX_ENTRIES, TOO_MANY)
    .prefault({});
}

const manifestSchema = section({
  version: formatVersion,
  name: recipeName,
  description: z.string().max(1000),
  notes: z.string().max(5000).optional(),
  inputs: named(inputName, inputSchema.prefault({})),
  mcp: named(z.string(), entry),
  apis: named(z.string(), entry),
  apps: named(z.string(), entry),
  actions: named(z.string(), entry),
  triggers: named(z.string(), entry),
  schedules: named(z.string().max(200), entry),
  permissions: z.array(entry).max(MAX_ENTRIES, TOO_MANY).default([]),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Input = z.infer<typeof inputSchema>;
export type Entry = z.infer<typeof entry>;

export function readManifest(content: Buffer): { manifest: Manifest; document: ConfigDocument } {
  const { data, document } = readYaml(RECIPE_FILE, content, manifestSchema);
  return { manifest: data, document };
}

/** It is read as `foyer.yaml` is, but no variable is filled in. */
export function readYaml<Data>(
  file: string,
  content: Buffer,
  schema: z.ZodType<Data>,
): { data: Data; document: ConfigDocument } {
  if (content.length > MAX_FILE_BYTES) throw new Refusal(`${file} is larger than 1 MiB. Shorten it.`);
  try {
    const document = new ConfigDocument(file, textOf(file, content));
    return { data: parseAt([], document.written(), schema, document), document };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`${file} is nested too deeply, or its aliases repeat too much. Write it out plainly.`);
  }
}

export function textOf(file: string, content: Buffer): string {
  const text = decodeText(content);
  if (looksBinary(text) || text.includes("\ufffd") || text.startsWith("{\\rtf"))
    throw new Refusal(`${file} is not plain text in UTF-8 or UTF-16. Save it as UTF-8.`);
  return text;
}

/** Throws a `ConfigError` with the lines of what is wrong under `path`. */
export function parseAt<Data>(
  path: readonly PropertyKey[],
  value: unknown,
  schema: z.ZodType<Data>,
  document: ConfigDocument,
): Data {
  const { data, error } = schema.safeParse(value, { error: explainIssue });
  if (!error) return data;
  throw new ConfigError(
    error.issues.map((issue) => document.problem([...path, ...pathOf(issue)], issue.message)),
  );
}
