import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { loadPlatform } from "../../channels/outside.ts";
import type { Platform } from "../../channels/port.ts";
import { PLATFORMS } from "../../channels/registry.ts";
import { blame, messageOf, Refusal } from "../../runtime/core/errors.ts";
import type { Language, LocalizedText } from "../../runtime/core/language/phrase.ts";
import type { GroupMode, Role, Roster } from "../../runtime/core/people/roster.ts";
import { addressOf, LOCAL, LOCAL_OWNER, parseAddress } from "../address.ts";
import { say } from "../phrases.ts";
import { expandTilde } from "./home.ts";
import { explainIssue, suggest } from "./problems.ts";
import { language, listOf, name, oneOf, proxy, proxyFor, section, yesOrNo } from "./values.ts";

/** What a connection is made from. When any of it changes, the channel is restarted. */
export interface ChannelConfig {
  readonly id: string;
  readonly type: string;
  readonly platform: Platform;
  readonly settings: Readonly<Record<string, unknown>>;
  readonly proxy: string | undefined;
  readonly pacing: boolean;
  /** Undefined leaves it to the platform. */
  readonly streaming: boolean | undefined;
  /** The id of an earlier channel with the same bot. This one then stays off. */
  readonly duplicates?: string;
}

export interface ChannelEntry extends ChannelConfig {
  readonly language: Language | undefined;
  readonly owners: readonly string[];
  readonly members: readonly string[];
  readonly chats: Readonly<Record<string, { mode: GroupMode; external: boolean }>>;
}

export const RESERVED_CHANNEL_IDS = [LOCAL, "schedule", "trigger", "workspace"];
const EVERYONE = "*";
const MODES = ["mention", "listen"] as const;

function groupSchema(platform: Platform) {
  return z
    .preprocess(
      (typed) => (typeof typed === "string" ? { mode: typed } : typed),
      section({ mode: oneOf(MODES).default("mention"), external: yesOrNo.default(false) }),
    )
    .superRefine(({ mode }, context) => {
      const problem = modeProblem(platform, mode);
      if (problem) context.addIssue(`cannot be so. ${problem}`);
    });
}

/** Why no group can have a mode on a platform, if that is so. */
export function modeProblem({ title, groups = "all" }: Platform, mode: GroupMode): LocalizedText | undefined {
  if (groups === "none") return say`${title} lets no bot into a group.`;
  if (groups === "mentions" && mode === "listen")
    return say`${title} gives a bot only the messages that mention it, so there is nothing to listen to. Use \`mention\`.`;
  return undefined;
}

export function canListenAt(address: string, channels: readonly ChannelConfig[]): boolean {
  const channel = channels.find(({ id }) => id === parseAddress(address).channel);
  return channel !== undefined && !modeProblem(channel.platform, "listen");
}

export function commonShape(platform: Platform) {
  const idOrEveryone = z.string().transform((typed, context) => {
    const id = typed === EVERYONE ? { data: typed, error: undefined } : platform.id.safeParse(typed);
    for (const issue of id.error?.issues ?? []) context.addIssue(issue.message);
    return id.data ?? z.NEVER;
  });
  return {
    ...writtenSchema.shape,
    owners: listOf(platform.id).default([]),
    members: listOf(idOrEveryone).default([]),
    chats: z.record(platform.id, groupSchema(platform)).default({}),
    proxy: proxy.optional(),
    pacing: yesOrNo.default(true),
    streaming: yesOrNo.optional(),
    language: language.optional(),
  };
}

const writtenSchema = z.looseObject({ type: z.string().optional(), module: z.string().optional() });

/** Each channel is checked against the schema of its own platform. */
export function channelsSchema(home: string): z.ZodType<ChannelEntry[]> {
  return z.record(name, writtenSchema).transform((written, context) => {
    const entries: ChannelEntry[] = [];
    for (const [key, values] of Object.entries(written)) {
      const id = key.toLowerCase();
      const type = (values.type ?? id).toLowerCase();
      const platform = values.module ? platformIn(values.module, home) : PLATFORMS.get(type);
      const refuse = (path: string[], message: string): void =>
        context.addIssue({ code: "custom", path, message });

      if (RESERVED_CHANNEL_IDS.includes(id) || entries.some((entry) => entry.id === id)) {
        refuse([key], "is a name that is already taken. Choose another.");
      } else if (typeof platform === "string") {
        refuse([key, "module"], platform);
      } else if (!platform) {
        refuse([key, "type"], `must name the platform. ${suggest(type, [...PLATFORMS.keys()])}`);
      } else {
        const schema = section({ ...platform.settings.shape, ...commonShape(platform) });
        const { data, error } = schema.safeParse(values, { error: explainIssue });
        for (const issue of error?.issues ?? []) context.addIssue({ ...issue, path: [key, ...issue.path] });
        if (!data) continue;

        const { type: _type, module: _module, ...rest } = data;
        const { owners, members, chats, proxy, pacing, streaming, language, ...settings } = rest;
        entries.push({
          id,
          type,
          platform,
          settings,
          owners,
          members,
          chats,
          proxy,
          pacing,
          streaming,
          language,
        });
      }
    }
    return entries;
  });
}

export function resolveChannels(
  entries: readonly ChannelEntry[],
  commonProxy: string | undefined,
): ChannelConfig[] {
  return entries.map((entry, index) => {
    const { id, type, platform, settings, pacing, streaming, proxy } = entry;
    const duplicates = entries.slice(0, index).find((earlier) => isSameBot(earlier, entry))?.id;
    return {
      id,
      type,
      platform,
      settings,
      pacing,
      streaming,
      proxy: proxyFor(proxy, commonProxy),
      duplicates,
    };
  });
}

/** On a platform from outside the repository, a secret may be a password that serves several bots. */
function isSameBot(one: ChannelConfig, other: ChannelConfig): boolean {
  const { platform, settings, type } = one;
  if (platform.title !== other.platform.title) return false;
  const sharesSecret = platform.credentials.some(
    ({ key, isPublic }) => !isPublic && settings[key] && settings[key] === other.settings[key],
  );
  return sharesSecret && (platform === PLATFORMS.get(type) || isDeepStrictEqual(settings, other.settings));
}

export function duplicateProblem({ id, duplicates = "" }: ChannelConfig): LocalizedText {
  return say`\`${id}\` and \`${duplicates}\` have the same bot's credentials, and a bot can serve only one channel. Remove one of them, or give it a bot of its own.`;
}

/** A duplicate that already existed does not block other changes. */
export function refuseNewDuplicates(
  channels: readonly ChannelConfig[],
  before: readonly ChannelConfig[],
): void {
  const added = channels.find(
    ({ id, duplicates }) => duplicates && !before.some((old) => old.id === id && old.duplicates),
  );
  if (!added) return;
  const secret = added.platform.credentials.find(({ isPublic }) => !isPublic);
  throw blame(secret?.key ?? "", new Refusal(duplicateProblem(added)));
}

export function rosterOf(entries: readonly ChannelEntry[]): Roster {
  const accounts = new Map<string, Role>([[LOCAL_OWNER, "owner"]]);
  const groups = new Map<string, ChannelEntry["chats"][string]>();
  const openChannels = new Set<string>();

  for (const { id, owners, members, chats } of entries) {
    for (const member of members) {
      if (member === EVERYONE) openChannels.add(id);
      else accounts.set(addressOf(id, member), "member");
    }
    for (const owner of owners) accounts.set(addressOf(id, owner), "owner");
    for (const [chat, group] of Object.entries(chats)) groups.set(addressOf(id, chat), group);
  }
  const channels = entries.map(({ id }) => id);
  const present = new Set([...RESERVED_CHANNEL_IDS, ...channels]);
  return {
    channels,
    homeAccount: LOCAL_OWNER,
    accounts,
    groups,
    isOpenTo: (account) => openChannels.has(parseAddress(account).channel),
    isRemoved: (address) => !present.has(parseAddress(address).channel),
  };
}

/** Takes a channel's id, or any address on it. */
export function languagesOf(
  entries: readonly ChannelEntry[],
  common: Language,
): (address: string) => Language {
  return (address) => entries.find(({ id }) => id === parseAddress(address).channel)?.language ?? common;
}

/** The platform in the file that a channel's `module` names, or what is wrong with that. */
function platformIn(module: string, home: string): Platform | string {
  const written = resolve(home, expandTilde(module));
  if (!existsSync(written)) return "names no file. Give its path, whole or from Foyer's home.";

  const path = realpathSync(written);
  if (path.startsWith(join(realpathSync(home), "workspaces") + sep))
    return "lies in a workspace, where the agent can write. Move it out of there.";
  try {
    return loadPlatform(path);
  } catch (error) {
    return `cannot be loaded: ${messageOf(error).split("\n")[0]}. Mend it, and restart Foyer.`;
  }
}

export interface Address {
  /** Without the thread. */
  readonly address: string;
  readonly thread: string;
  readonly platform: Platform;
}

/** An address as someone typed it, checked against its channel. */
export function readAddress(typed: string, channels: readonly ChannelConfig[]): Address {
  const { channel, id, thread } = parseAddress(typed);
  const config = channels.find((candidate) => candidate.id === channel.toLowerCase());
  if (!config || !id) {
    const known = channels.map((candidate) => candidate.id).join(", ") || "none is set up";
    throw new Refusal(`An address is CHANNEL:ID, with one of your channels (${known}).`);
  }

  const parsed = config.platform.id.safeParse(id);
  if (!parsed.success) throw new Refusal(`The id in that address ${parsed.error.issues[0]?.message}`);
  return { address: addressOf(config.id, parsed.data), thread, platform: config.platform };
}
