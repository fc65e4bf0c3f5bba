import { z } from "zod";
import type { CapabilitySettings } from "../../runtime/capabilities/settings.ts";
import { defaultMemoryMegabytes } from "../../runtime/capabilities/shell/limits.ts";
import { hostTimezone } from "../../runtime/core/local-time.ts";
import type { Settings } from "../../runtime/core/settings.ts";
import { actionsSchema } from "./actions.ts";
import { agentsSchema } from "./agents.ts";
import { appsSchema, resolveApps } from "./apps.ts";
import { type BackupSettings, backupsSchema } from "./backups.ts";
import { browserSchema } from "./browser.ts";
import { type ChannelConfig, channelsSchema, languagesOf, resolveChannels, rosterOf } from "./channels.ts";
import { ConfigDocument } from "./document.ts";
import { embeddingsSchema, resolveEmbeddings } from "./embeddings.ts";
import { readEnvFile } from "./env-file.ts";
import { type Environment, type Home, readFile } from "./home.ts";
import { credentialsAmong, mcpSchema, resolveServers, secretsOf } from "./mcp.ts";
import { mediaSchema, mediaSecrets, resolveMedia } from "./media.ts";
import { modelsSchema, resolveModels } from "./models.ts";
import { budgetsSchema, permissionsSchema } from "./permissions.ts";
import { ConfigError, explainIssue, pathOf } from "./problems.ts";
import { retentionSchema } from "./retention.ts";
import { serverSchema } from "./server.ts";
import { type TriggerConfig, triggersSchema } from "./triggers.ts";
import { formatVersion, language, oneOf, proxy, section, timezone, wholeNumber, yesOrNo } from "./values.ts";
import { resolveWeb, webSchema } from "./web.ts";
import { workspacesSchema } from "./workspaces.ts";

const schema = section({
  version: formatVersion,
  timezone: timezone.optional(),
  language: language.default("en"),
  server: serverSchema.prefault({}),
  logLevel: oneOf(["debug", "info", "warn", "error"]).default("info"),
  proxy: proxy.optional(),
  agent: z.unknown().optional(),
  agents: z.unknown().optional(),
  workspaces: z.unknown().optional(),
  embeddings: embeddingsSchema.optional(),
  media: mediaSchema.prefault({}),
  retention: retentionSchema,
  backups: z.unknown().optional(),
  models: modelsSchema.default({}),
  channels: z.unknown().optional(),
  // These name people and chats, so they are read once the channels are known.
  permissions: z.unknown().optional(),
  approvers: z.unknown().optional(),
  folders: z.unknown().optional(),
  triggers: z.unknown().optional(),
  budgets: budgetsSchema.prefault({}),
  actions: actionsSchema.default([]),
  mcp: mcpSchema.default({}),
  apps: appsSchema.default({}),
  recipes: section({ hub: z.string().optional() }).prefault({}),
  shell: section({
    sandbox: yesOrNo.default(true),
    timeoutSeconds: wholeNumber(1, 86_400).default(120),
    memoryMegabytes: wholeNumber(16, 10_000_000).default(defaultMemoryMegabytes),
    processes: wholeNumber(16, 1_000_000).default(1024),
    diskMegabytes: wholeNumber(1, 100_000_000).default(10_240),
  }).prefault({}),
  web: webSchema.prefault({}),
  browser: browserSchema,
  limits: section({
    messageCharacters: wholeNumber(100, 1_000_000).default(100_000),
    messagesPerMinute: wholeNumber(1, 1_000_000).default(120),
    fileMegabytes: wholeNumber(1, 1000).default(50),
    concurrentTurns: wholeNumber(1, 1000).default(32),
    stepsPerTurn: wholeNumber(1, 1000).default(25),
    toolCallsPerTurn: wholeNumber(1, 10_000).default(50),
    repeatedCalls: wholeNumber(1, 1000).default(3),
    messagesPerTurn: wholeNumber(1, 1000).default(5),
  }).prefault({}),
});

export interface Config
  extends Settings,
    CapabilitySettings,
    Pick<z.infer<typeof schema>, "server" | "logLevel" | "recipes"> {
  readonly limits: z.infer<typeof schema>["limits"];
  readonly channels: readonly ChannelConfig[];
  readonly backups?: BackupSettings;
  readonly triggers: readonly TriggerConfig[];
  /** Every credential, to be kept out of logs and chats. */
  readonly secrets: readonly string[];
}

export function readDocument(home: Home): ConfigDocument {
  return new ConfigDocument(home.config, readFile(home.config));
}

/** As is usual, the process's environment has the last word over `.env`. */
export function readVariables(home: Home, environment: Environment): Environment {
  return { ...readEnvFile(home.env), ...environment };
}

/** Throws a `ConfigError` that names every problem. */
export function loadConfig(home: Home, environment: Environment): Config {
  return parseConfig(readDocument(home), readVariables(home, environment), home);
}

export function parseConfig(document: ConfigDocument, variables: Environment, home: Home): Config {
  function parse<T>(schema: z.ZodType<T>, values: unknown): T {
    const { data, error } = schema.safeParse(values, { error: explainIssue });
    if (error)
      throw new ConfigError(error.issues.map((issue) => document.problem(pathOf(issue), issue.message)));
    return data;
  }

  const whole = schema.extend({ channels: channelsSchema(home.root).default([]) });
  const data = parse(whole, document.values(variables));
  const models = resolveModels(data.models, data.proxy);
  const channels = resolveChannels(data.channels, data.proxy);
  const { workspaces } = parse(z.object({ workspaces: workspacesSchema(models.map(({ id }) => id)) }), data);
  const { permissions, approvers, folders } = parse(permissionsSchema(channels, workspaces, home.root), data);
  const { triggers } = parse(
    z.object({
      triggers: triggersSchema(
        channels,
        models.map(({ id }) => id),
      ),
    }),
    data,
  );
  const embeddings = data.embeddings && resolveEmbeddings(data.embeddings, data.proxy);
  const media = resolveMedia(data.media, data.proxy);
  const web = resolveWeb(data.web, data.proxy);
  const mcp = resolveServers(data.mcp, data.proxy, home.root);
  const secrets = [
    web.search?.apiKey,
    embeddings?.apiKey,
    ...mediaSecrets(media),
    ...triggers.map(({ secret }) => secret),
    ...document.programSecrets,
    ...Object.values(data.mcp).flatMap(secretsOf),
    ...models.map(({ apiKey }) => apiKey),
    ...Object.values(data.models).flatMap(({ headers = {}, plain }) => credentialsAmong(headers, plain)),
    ...channels.flatMap(({ platform, settings }) =>
      platform.credentials.map(({ key, isPublic }) => !isPublic && settings[key]),
    ),
    ...[...models, ...channels, web, embeddings].map((part) => part?.proxy && new URL(part.proxy).password),
  ];
  return {
    server: data.server,
    logLevel: data.logLevel,
    recipes: data.recipes,
    limits: data.limits,
    timezone: data.timezone ?? hostTimezone(),
    budgets: data.budgets,
    actions: data.actions,
    mcp,
    apps: resolveApps(data.apps, data.proxy),
    publicUrl: data.server.publicUrl,
    shell: data.shell,
    web,
    browser: data.browser,
    workspaces,
    ...parse(agentsSchema({ models, workspaces, proxy: data.proxy, home: home.root }), data),
    triggers,
    embeddings,
    media,
    retention: data.retention,
    ...parse(backupsSchema(home.root, folders), data),
    rules: permissions,
    approvers: approvers.map(({ scope, who }) => ({ scope, accounts: who })),
    folders: Object.entries(folders).map(([name, folder]) => ({
      name,
      path: folder.path,
      audiences: folder.for,
    })),
    roster: rosterOf(data.channels),
    languageAt: languagesOf(data.channels, data.language),
    models,
    channels,
    secrets: secrets.filter((secret) => typeof secret === "string"),
  };
}
