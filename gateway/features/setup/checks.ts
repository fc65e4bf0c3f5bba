/** Tries what a draft names, before it is saved. A failure is a `Refusal` that holds no secret. */
import { openNetwork } from "../../../channels/network.ts";
import { ChannelError } from "../../../channels/port.ts";
import { sandboxProblem } from "../../../runtime/capabilities/shell/probe.ts";
import { searchWeb } from "../../../runtime/capabilities/web/search.ts";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { blame, messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { mapText } from "../../../runtime/core/language/phrase.ts";
import { type ChannelConfig, refuseNewDuplicates } from "../../config/channels.ts";
import type { Config } from "../../config/config.ts";
import { Secrets } from "../../secrets.ts";
import type { ConfigDraft } from "./draft.ts";

export interface Checked {
  readonly id: string;
  readonly text: string;
  readonly warnings: readonly string[];
}

const TIMEOUT_MS = 20 * SECOND_MS;

export async function checkChannel(draft: ConfigDraft, id: string): Promise<Checked> {
  const config = draft.config();
  const channel = config.channels.find((candidate) => candidate.id === id.toLowerCase());
  if (!channel) throw new Refusal(`There is no channel ${id}.`);
  const others = config.channels.filter((other) => other !== channel && other.duplicates !== channel.id);
  refuseNewDuplicates(config.channels, others);

  const { platform, settings, proxy } = channel;
  const bot = await platform
    .check(settings, await openNetwork(proxy), AbortSignal.timeout(TIMEOUT_MS))
    .catch((error: unknown) => Promise.reject(refusalOf(error, config, culpritOf(error, channel))));
  return { id, text: `${platform.title} knows the bot as ${bot.name}.`, warnings: bot.warnings };
}

export async function checkSearch(draft: ConfigDraft): Promise<Checked> {
  const config = draft.config();
  const { search } = config.web;
  if (!search) throw new Refusal("No search provider is set.");
  await searchWeb(search, "weather", 1, AbortSignal.timeout(TIMEOUT_MS)).catch((error: unknown) =>
    Promise.reject(refusalOf(error, config)),
  );
  return { id: "search", text: `Searching with ${search.provider} works.`, warnings: [] };
}

/** Never fails: without a sandbox the shell is off, and all else works. */
export async function checkSandbox(draft: ConfigDraft): Promise<Checked> {
  const problem = draft.config().shell.sandbox
    ? await sandboxProblem(draft.file.environment.PATH ?? "")
    : undefined;
  return {
    id: "rules",
    text: "The starter rules are under `permissions` in foyer.yaml.",
    warnings: problem ? [problem] : [],
  };
}

/** A platform that refuses means the secret that it names, or its only one. Where none answers, its address is suspect. */
function culpritOf(error: unknown, { platform, settings }: ChannelConfig): string | undefined {
  if (!(error instanceof ChannelError && error.permanent)) return settings.apiUrl ? "apiUrl" : undefined;
  const secrets = platform.credentials.filter(({ isPublic }) => !isPublic);
  return (secrets.find(({ key }) => error.message.includes(key)) ?? secrets[0])?.key;
}

export function refusalOf(error: unknown, config: Config, key?: string): Refusal {
  const secrets = new Secrets();
  secrets.add(config.secrets);
  const words = mapText(error instanceof Refusal ? error.words : messageOf(error), secrets.redact);
  return key ? blame(key, new Refusal(words)) : new Refusal(words);
}
