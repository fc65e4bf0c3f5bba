import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { stringify } from "yaml";
import { folderOf, REPORT, under } from "../runtime/skills/support.ts";

export const SECRET = "a-secret-of-many-characters";

/** Prints its arguments, and its variable KEY backwards so that it is not redacted. */
export const ECHO = [
  process.execPath,
  "-p",
  "JSON.stringify([...process.argv.slice(1), [...(process.env.KEY ?? '')].reverse().join('')])",
];

/** `ref("x")` is `${x}`. */
export const ref = (name: string) => `\${${name}}`;

export function recipeOf(manifest: object, files = {}): string {
  return folderOf({ "recipe.yaml": stringify({ name: "kit", description: "A kit", ...manifest }), ...files });
}

/** It has one piece of each kind. */
export const KIT = {
  inputs: { to: { type: "chat" }, key: { type: "secret" }, word: { default: "hello" } },
  mcp: { notes: { command: ["notes-server"], env: { NOTES_KEY: ref("key") } } },
  actions: { echo: { run: [...ECHO, ref("word")], env: { KEY: ref("key") } } },
  triggers: { ping: { bearer: ref("key"), to: ref("to"), text: "Ping: {body}" } },
  permissions: [{ allow: "action.echo", who: "member" }],
  schedules: { Morning: { when: "every day at 9", action: "echo", to: ref("to") } },
};
export const KIT_FILES = { "AGENTS.md": "Answer in rhyme.", ...under("skills/report", REPORT) };

export async function install(api, order: object) {
  const { sha256, inputs } = await api.call("previewRecipe", order);
  const problems = inputs.flatMap(({ name, problem }) => (problem ? `${name}: ${problem}` : []));
  if (!sha256) throw new Error(problems.join("\n"));
  return api.call("installRecipe", { ...order, sha256 });
}

/** Everything that a recipe can add to a home. A file without content counts as none. */
export async function setupOf(home: { root: string }, api) {
  const files = readdirSync(home.root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/^(foyer\.db|url$|ballast$|key$|ids$)/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [relative(home.root, path), readFileSync(path, "utf8")])
    .filter(([, text]) => text.trim());
  const lists = ["listSchedules", "listRules", "listSkills", "listRecipes"].map((name) => api.call(name, {}));
  return { files: Object.fromEntries(files), lists: await Promise.all(lists) };
}
