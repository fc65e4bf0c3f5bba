import { z } from "zod";
import { type Bundle, isScript } from "../../../runtime/capabilities/skills/bundle.ts";
import type { Skill } from "../../../runtime/capabilities/skills/library.ts";
import { SKILL_FILE } from "../../../runtime/capabilities/skills/skill-file.ts";
import { isoTime } from "../../../runtime/core/local-time.ts";
import { decodeText, looksBinary } from "../../../runtime/core/text.ts";

export const skillSchema = z.object({
  name: z.string(),
  workspace_id: z.string(),
  description: z.string(),
  enabled: z.boolean(),
  chats: z.array(z.string()).describe('Accounts, groups, and "internal" for every chat but external groups'),
  problem: z.string().nullable().describe("Why it cannot be used"),
  warnings: z.array(z.string()),
  origin: z
    .object({
      source: z.string(),
      commit: z.string().nullable(),
      sha256: z.string(),
      installed_at: z.iso.datetime(),
    })
    .nullable()
    .describe("Null for one that was put there by hand, or proposed"),
});

export const filesSchema = z.array(
  z.object({
    path: z.string(),
    size: z.int(),
    script: z.boolean(),
    text: z.string().nullable().describe("Of SKILL.md and of the scripts that are text"),
  }),
);

export function skillView(skill: Skill): z.infer<typeof skillSchema> {
  const { name, workspace, description, enabled, chats, problem, warnings, origin } = skill;
  return {
    name,
    workspace_id: workspace,
    description,
    enabled,
    chats: [...chats],
    problem: problem ?? null,
    warnings: [...warnings],
    origin: origin && {
      source: origin.source,
      commit: origin.commit,
      sha256: origin.sha256,
      installed_at: isoTime(origin.installedAt),
    },
  };
}

export function filesView({ files }: Bundle): z.infer<typeof filesSchema> {
  return files.map((file) => {
    const { path, content } = file;
    const script = isScript(file);
    const text = script || path === SKILL_FILE ? decodeText(content) : null;
    return { path, size: content.length, script, text: text && looksBinary(text) ? null : text };
  });
}
