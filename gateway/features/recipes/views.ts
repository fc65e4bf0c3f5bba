import { z } from "zod";
import { isoTime } from "../../../runtime/core/local-time.ts";
import type { GatewayContext } from "../../context.ts";
import type { FeatureDeps } from "../../feature.ts";
import { filesSchema, filesView } from "../skills/views.ts";
import { choicesFor } from "./inputs.ts";
import { type Installation, PIECE_KINDS, RECIPE_STATES } from "./installed.ts";
import { INPUT_TYPES } from "./manifest.ts";
import type { Preview } from "./recipes.ts";
import { inspectPieces } from "./removal.ts";
import type { Recipe } from "./sources.ts";

export const pieceSchema = z.object({ kind: z.enum(PIECE_KINDS), name: z.string() });

const aboutSchema = z.object({
  name: z.string(),
  description: z.string(),
  source: z.string(),
  commit: z.string().nullable(),
  notes: z.string().nullable().describe("What its author wants you to do or know once it is installed"),
});

export const previewSchema = aboutSchema.extend({
  text: z.string().describe("Its recipe.yaml"),
  inputs: z.array(
    z.object({
      name: z.string(),
      type: z.enum(INPUT_TYPES).describe("`chats` takes several, with commas between them"),
      description: z.string(),
      required: z.boolean().describe("It has to be given"),
      default: z.string().nullable(),
      choices: z.array(z.object({ value: z.string(), label: z.string() })),
      value: z.string().nullable().describe("As it will be used. Null for a secret"),
      problem: z.string().nullable(),
    }),
  ),
  adds: z
    .array(
      pieceSchema.extend({
        summary: z.string(),
        detail: z.string(),
        files: filesSchema.describe("A skill's"),
      }),
    )
    .describe("All that it adds and asks for. Empty while an input has a problem"),
  warnings: z.array(z.string()),
  sha256: z
    .string()
    .nullable()
    .describe("Of its files and of `adds`. Installing takes it. Null while an input has a problem"),
});

export const installedSchema = aboutSchema.extend({
  workspace_id: z.string(),
  state: z.enum(RECIPE_STATES),
  installed_at: z.iso.datetime(),
  pieces: z.array(
    pieceSchema.extend({
      standing: z.enum(["unchanged", "changed", "gone"]),
      schedule_id: z.int().nullable(),
    }),
  ),
});

export function previewView(
  { manifest, text, source, commit }: Recipe,
  { answers, plan }: Preview,
  context: GatewayContext,
): z.infer<typeof previewSchema> {
  return {
    name: manifest.name,
    description: manifest.description,
    source,
    commit,
    notes: plan?.notes ?? null,
    text,
    inputs: answers.map((answer) => ({
      name: answer.name,
      type: answer.type,
      description: answer.description,
      required: !answer.optional && !answer.generate && answer.default === undefined,
      default: answer.default ?? null,
      choices: choicesFor(answer, context),
      value: answer.type === "secret" ? null : answer.value,
      problem: answer.problem ?? null,
    })),
    adds: (plan?.items ?? []).map(({ kind, name, summary, detail, skill }) => ({
      kind,
      name,
      summary,
      detail,
      files: skill ? filesView(skill) : [],
    })),
    warnings: [...(plan?.warnings ?? [])],
    sha256: plan?.sha256 ?? null,
  };
}

export async function installedView(
  installation: Installation,
  deps: FeatureDeps,
): Promise<z.infer<typeof installedSchema>> {
  const { workspace, installedAt, pieces: _, ...about } = installation;
  const budgetStatuses = await inspectPieces(installation, deps);
  return {
    ...about,
    workspace_id: workspace,
    installed_at: isoTime(installedAt),
    pieces: [...budgetStatuses].map(([{ kind, name, id }, standing]) => ({
      kind,
      name,
      standing,
      schedule_id: id ?? null,
    })),
  };
}
