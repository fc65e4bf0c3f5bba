/** Providers and platforms as they describe themselves, so that a form can be drawn for any of them. */
import { z } from "zod";
import type { Platform } from "../../../../channels/port.ts";
import { PRESETS } from "../../../../runtime/core/agents/models/presets.ts";
import { quirksOf } from "../../../../runtime/core/agents/models/quirks.ts";
import { SIGN_IN_PRESET } from "../openrouter.ts";

export const presetId = z.enum(Object.keys(PRESETS));

export const presetView = z.object({
  id: presetId,
  title: z.string(),
  base_url: z.string().describe("Empty where each customer has their own"),
  context_tokens: z.int().describe("What is assumed of a model that Foyer does not know"),
  needs_key: z.boolean(),
  signs_in: z.boolean().describe("A sign-in can give its key"),
});

export const platformView = z.object({
  type: z.string(),
  title: z.string(),
  credentials: z.array(
    z.object({
      key: z.string(),
      label: z.string(),
      is_secret: z.boolean(),
      choices: z.array(z.string()).nullable(),
    }),
  ),
  steps: z.array(z.string()).describe("How to obtain the credentials"),
  handout: z.object({ file_name: z.string(), content: z.string() }).nullable(),
  scans: z.boolean().describe("A QR code can give the credentials"),
  has_api_url: z.boolean(),
  groups: z.enum(["all", "mentions", "none"]).describe("What a bot gets of a group"),
});

export function describePresets(): z.infer<typeof presetView>[] {
  return Object.entries(PRESETS).map(([id, { title, api, baseUrl = "", needsKey }]) => ({
    id,
    title,
    base_url: baseUrl,
    context_tokens: quirksOf({ api, preset: id, model: "" }).contextTokens,
    needs_key: needsKey,
    signs_in: id === SIGN_IN_PRESET,
  }));
}

export function describePlatform(type: string, platform: Platform): z.infer<typeof platformView> {
  const { title, credentials, steps, handout, scan, settings, groups = "all" } = platform;
  return {
    type,
    title,
    credentials: credentials.map(({ key, label, isPublic, choices }) => ({
      key,
      label,
      is_secret: !isPublic,
      choices: choices ? [...choices] : null,
    })),
    steps: [...steps],
    handout: handout ? { file_name: handout.fileName, content: handout.content } : null,
    scans: scan !== undefined,
    has_api_url: "apiUrl" in settings.shape,
    groups,
  };
}
