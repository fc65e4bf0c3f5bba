import { z } from "zod";
import { MAX_TEXT_LENGTH } from "../../../runtime/capabilities/schedules/spec.ts";
import type { Trigger } from "../../../runtime/capabilities/schedules/triggers.ts";
import { messageOf } from "../../../runtime/core/errors.ts";
import { type ChannelConfig, readAddress } from "../../config/channels.ts";
import { configSection } from "../../config/config.ts";
import { modelKey } from "../../config/models.ts";
import { budget } from "../../config/permissions.ts";
import { listOf, section, wholeNumber } from "../../config/values.ts";

export interface TriggerConfig extends Trigger {
  readonly proof: "github" | "bearer";
  readonly secret: string;
  /** GitHub's, such as `issues` or `issues.opened`. Without them, all. */
  readonly events: readonly string[] | undefined;
}

const PROOFS = ["github", "bearer"] as const;
const KINDS = ["text", "prompt", "monitor"] as const;

/** It is part of an address. */
const triggerName = z
  .string()
  .toLowerCase()
  .regex(/^[a-z][a-z\d_-]{0,63}$/, {
    error: "must start with a letter, and hold at most 64 of a-z, digits, dashes and underscores.",
  });

const secret = z
  .string()
  .min(16, { error: "must have at least 16 characters. `openssl rand -hex 24` makes a good one." });
const text = z.string().max(MAX_TEXT_LENGTH);

function triggersSchema(
  channels: readonly ChannelConfig[],
  modelIds: readonly string[],
): z.ZodType<TriggerConfig[]> {
  const address = z.string().superRefine((typed, context) => {
    try {
      readAddress(typed, channels);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
  });

  const trigger = section({
    github: secret.optional(),
    bearer: secret.optional(),
    events: listOf(z.string().toLowerCase()).optional(),
    to: listOf(address),
    fallback: address.optional(),
    text: text.optional(),
    prompt: text.optional(),
    monitor: text.optional(),
    model: modelKey(modelIds).optional(),
    budget,
    perMinute: wholeNumber(1, 500).default(30),
  }).transform((written, context): Omit<TriggerConfig, "name"> => {
    const [proof, otherProof] = PROOFS.filter((key) => written[key] !== undefined);
    const [kind, otherKind] = KINDS.filter((key) => written[key] !== undefined);
    if (!proof || otherProof) context.addIssue("needs either `github: SECRET` or `bearer: SECRET`.");
    if (!kind || otherKind) context.addIssue("needs one of `text`, `prompt` and `monitor`.");
    if (written.to.length === 0) context.addIssue("needs a chat under `to`.");
    if (written.events && proof === "bearer") context.addIssue("can have `events` only with `github`.");
    if (!proof || !kind) return z.NEVER;

    const { events, to, fallback, model, budget, perMinute } = written;
    return {
      proof,
      secret: written[proof] ?? "",
      events,
      kind,
      text: written[kind] ?? "",
      to,
      fallback,
      model,
      budget,
      perMinute,
    };
  });

  return z
    .record(triggerName, trigger)
    .prefault({})
    .transform((all) => Object.entries(all).map(([name, settings]) => ({ name, ...settings })));
}

declare module "../../config/config.ts" {
  interface Config {
    readonly triggers: readonly TriggerConfig[];
  }
}

export const triggersSection = configSection({
  key: "triggers",
  schema: z.unknown().optional(),
  resolve: (_, { core, parse }) =>
    parse(
      triggersSchema(
        core.channels,
        core.models.map(({ id }) => id),
      ),
    ),
  secrets: (triggers) => triggers.map(({ secret }) => secret),
});
