import type { Operations } from "../../../desktop-lite/client/client.ts";
import { counted, visible } from "../../../runtime/core/text.ts";
import { table, timeOf } from "../../cli/output.ts";

type Preview = Operations["previewRecipe"]["output"];
type Installed = Operations["installRecipe"]["output"];

/** A recipe's own texts stand behind a bar, and come before the summary, so that no line of theirs can pass for it. */
export function previewed(preview: Preview, withScripts = false): string {
  const { name, description, source, commit, sha256, adds, inputs, warnings } = preview;
  const texts = adds.flatMap(({ kind, name, detail, files }) => [
    ...(detail ? [quoted(`${kind} ${name}`, detail)] : []),
    ...files.flatMap(({ path, script, text }) =>
      text !== null && (withScripts || !script) ? quoted(`skills/${name}/${path}`, text) : [],
    ),
  ]);
  const given = inputs.map(({ name, type, description, value, problem }) => [
    name,
    type,
    problem ?? (value === null ? "(not shown)" : value || "(left out)"),
    description,
  ]);
  const facts = [
    ...Object.entries({
      Name: name,
      Description: description,
      Source: source,
      Commit: commit,
      "SHA-256": sha256,
    }),
    ...warnings.map((warning) => ["Note", warning] as const),
  ];

  return visible(
    [
      ...(sha256 ? texts : [quoted("recipe.yaml", preview.text)]),
      given.length > 0 && `Inputs\n${table(given, "  ")}`,
      sha256
        ? `It adds\n${adds.map(summaryOf).join("\n")}`
        : "Give the inputs with --set KEY=VALUE to see exactly what it adds.",
      table(facts.flatMap(([label, value]) => (value ? [[label, value]] : []))),
    ]
      .filter(Boolean)
      .join("\n\n"),
  );
}

export function installed({ name, pieces, notes }: Installed): string {
  const rows = pieces.map(({ kind, name, schedule_id }) => [
    kind,
    schedule_id ? `${schedule_id}: ${name}` : name,
  ]);
  return visible(
    [`Installed ${name}.\n${table(rows, "  ")}`, ...(notes ? [quoted("Its notes", notes)] : [])].join("\n\n"),
  );
}

export function listed(all: readonly Installed[]): string {
  const rows = all.map(({ name, workspace_id, state, installed_at, source, pieces }) => [
    name,
    workspace_id,
    state === "installed" ? timeOf(installed_at) : `${state}, unfinished`,
    source,
    pieces
      .filter(({ standing }) => standing !== "unchanged")
      .map(({ kind, name, standing }) => `${standing}: ${kind} ${name}`)
      .join("; "),
  ]);
  return visible(table(rows));
}

export function removed({ removed, kept }: Operations["removeRecipe"]["output"]): string {
  const lists = {
    Removed: removed.map(({ kind, name }) => [kind, name]),
    Kept: kept.map(({ kind, name, reason }) => [kind, name, reason]),
  };
  const parts = Object.entries(lists).flatMap(([title, rows]) =>
    rows.length > 0 ? `${title}\n${table(rows, "  ")}` : [],
  );
  return visible(parts.join("\n") || "Nothing of it was left.");
}

function summaryOf({ kind, name, summary, files }: Preview["adds"][number]): string {
  const scripts = files.filter(({ script }) => script).length;
  const contents =
    files.length > 0 ? ` (${counted(files.length, "file")}, ${counted(scripts, "script")})` : "";
  return `  ${kind.padEnd(14)}${`${name}${contents}${summary && `: ${summary}`}`.replace(/[\n\t]/g, " ")}`;
}

function quoted(title: string, text: string): string {
  return `${title.replace(/\s+/g, " ")}\n${text.trimEnd().replace(/^/gm, "│ ")}`;
}
