import { z } from "zod";
import type { Capability } from "../runtime/capabilities/capability.ts";
import { NO_MODEL } from "../runtime/core/agents/builtin/agent.ts";
import { usableAgents } from "../runtime/core/agents/settings.ts";
import { isGroup } from "../runtime/core/chats/chats.ts";
import { isoTime } from "../runtime/core/local-time.ts";
import { VERSION } from "../runtime/core/package.ts";
import { LOCAL_OWNER } from "./address.ts";
import { canListenAt } from "./config/channels.ts";
import type { Connections } from "./connections/connections.ts";
import type { GatewayContext } from "./context.ts";
import type { Egress } from "./egress/egress.ts";
import { unclaimedProblem } from "./ingress/unclaimed.ts";

const MAX_UNDELIVERED = 100;
const MAX_FILE_PROBLEMS = 10;
const time = z.iso.datetime();

export const statusSchema = z.object({
  version: z.string(),
  started_at: time,
  models: z.array(z.string()).describe("The first is the default"),
  agents: z.array(z.string()).describe("Those that can be used. The first is the default"),
  channels: z.array(
    z.object({
      id: z.string(),
      type: z.string(),
      state: z.enum(["connecting", "connected", "reconnecting", "stopped"]),
      since: time,
      bot: z.string().nullable(),
      problem: z.string().nullable(),
      warnings: z.array(z.string()),
    }),
  ),
  turns: z.object({ running: z.int(), queued: z.int(), parked: z.int().describe("Waiting for approval") }),
  waiting: z
    .array(z.object({ chat: z.string(), count: z.int(), problem: z.string().nullable() }))
    .describe("What the outbox is still trying to deliver"),
  undelivered: z
    .array(z.object({ id: z.int(), chat: z.string(), problem: z.string(), created_at: time }))
    .describe("What a platform refused, newest first"),
  requests: z
    .array(
      z.object({
        code: z.string(),
        kind: z.enum(["person", "group"]),
        address: z.string(),
        name: z.string(),
        can_listen: z.boolean().describe("Its platform gives a bot more than mentions"),
      }),
    )
    .describe("Who is waiting to be let in"),
  claim_code: z.string().nullable().describe("Makes the first owner"),
  problems: z.array(z.string()).describe("What is wrong now"),
  warnings: z.array(z.object({ at: time, text: z.string() })).describe("What the owners were told lately"),
});

export type Status = z.infer<typeof statusSchema>;

/** The whole installation at a glance, for owners. */
export function readStatus(
  { repos, config, owners }: GatewayContext,
  connections: Connections,
  egress: Egress,
  capabilities: readonly Capability[],
  featureProblems: readonly (string | undefined)[],
): Status {
  const { chats, turns, outbox, entryRequests, claim, store } = repos;
  const { models, channels, budgets, workspaces } = config.current;
  const countsMoney = Object.values(budgets).some((budget) => budget?.usdPerDay !== undefined);
  const unpriced = models.filter(({ price }) => countsMoney && !price).map(({ id }) => id);
  const unnamed = chats
    .boundWorkspaces(LOCAL_OWNER)
    .filter((id) => !workspaces.some((known) => known.id === id));
  const clockProblem = repos.clockGuard.problem(config.current.timezone);
  const open = turns.open();
  const running = open.filter((turn) => turn.state === "running").length;

  return {
    version: VERSION,
    started_at: isoTime(connections.local.status.since),
    models: models.map(({ id }) => id),
    agents: usableAgents(config.current),
    channels: connections.all().map((connection) => ({
      id: connection.config.id,
      type: connection.config.type,
      state: connection.status.state,
      since: isoTime(connection.status.since),
      bot: connection.identity?.name ?? null,
      problem: connection.status.problem ?? null,
      warnings: connection.warnings(),
    })),
    turns: { running, queued: open.length - running, parked: repos.waits.countPending() },
    waiting: outbox.backlog().map(({ chatId, count }) => ({
      chat: chats.get(chatId).address,
      count,
      problem: egress.delayReason(chatId) ?? null,
    })),
    undelivered: outbox.undelivered(MAX_UNDELIVERED).map(({ id, chatId, thread, problem, createdAt }) => ({
      id,
      chat: [chats.get(chatId).address, thread].filter(Boolean).join(":"),
      problem: problem ?? "",
      created_at: isoTime(createdAt),
    })),
    requests: entryRequests.waiting().map(({ code, chatId }) => {
      const chat = chats.get(chatId);
      return {
        code,
        kind: isGroup(chat) ? "group" : "person",
        address: chat.account ?? chat.address,
        name: chat.title,
        can_listen: canListenAt(chat.address, config.current.channels),
      };
    }),
    claim_code: channels.length > 0 ? (claim.code() ?? null) : null,
    problems: [
      store.problem,
      config.problem,
      clockProblem && String(clockProblem),
      unclaimedProblem(repos),
      ...featureProblems,
      models.length === 0 && config.current.agent === "builtin" && String(NO_MODEL),
      unpriced.length > 0 && `\`usdPerDay\` does not count what has no \`price\`: ${unpriced.join(", ")}.`,
      ...unnamed.map(
        (id) =>
          `Chats are bound to the workspace "${id}", which foyer.yaml no longer names. Name it again, or bind them to another.`,
      ),
      ...capabilities.flatMap((capability) => capability.problems?.() ?? []).flatMap(firstFew),
    ].filter((problem) => typeof problem === "string"),
    warnings: owners.recent.map(({ at, text }) => ({ at: isoTime(at), text })),
  };
}

function firstFew({ all, listedBy }: { all: readonly string[]; listedBy: string }): readonly string[] {
  if (all.length <= MAX_FILE_PROBLEMS) return all;
  return [...all.slice(0, MAX_FILE_PROBLEMS), `There are more like that. \`${listedBy}\` lists them all.`];
}
