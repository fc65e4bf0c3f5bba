import { MINUTE_MS, SECOND_MS } from "../../../runtime/core/clock.ts";
import type { Turn } from "../../../runtime/core/turns/turns.ts";
import type { Connections } from "../../connections/connections.ts";
import { channelOf } from "../../connections/open-channel.ts";
import type { GatewayContext } from "../../context.ts";
import type { Egress } from "../../egress/egress.ts";
import type { HttpEndpoint } from "../../http/server.ts";

export type Verdict = "ok" | "storage failing" | "turns stuck" | "outbox stuck";

/** Longer than any download, transcription or single send. */
const UNATTENDED_MS = 15 * MINUTE_MS;
/** Longer than a model that stalls on every try, and than any tool whose time limit is not a setting. */
const SILENT_MS = 60 * MINUTE_MS;

/**
 * Tells whether Foyer itself has stopped making progress, which a restart would mend. Waiting for others is not that:
 * for a slow model, an approval or a platform. It sets no timer, and judges only when it is asked.
 */
export class Health {
  /** When each running turn last started, wrote or called a tool. */
  private readonly signs = new Map<number, number>();
  private movedAt: number;
  /** Since when each message has been first in its chat's queue, with nothing delaying it. */
  private heads = new Map<string, number>();

  constructor(
    private readonly context: GatewayContext,
    private readonly connections: Connections,
    private readonly egress: Egress,
  ) {
    const { clock, repos } = context;
    this.movedAt = clock.now();
    const note = ({ id }: Turn): unknown => this.signs.set(id, clock.now());
    const refresh = (turn: Turn): unknown => this.signs.has(turn.id) && note(turn);
    repos.turns.on("started", note);
    repos.progress.on("draft", refresh).on("tool", refresh);
    repos.turns.on("ended", ({ id }) => {
      this.signs.delete(id);
      this.movedAt = clock.now();
    });
  }

  verdict(): Verdict {
    if (this.context.repos.store.problem !== undefined) return "storage failing";
    if (this.areTurnsStuck()) return "turns stuck";
    return this.isOutboxStuck() ? "outbox stuck" : "ok";
  }

  private areTurnsStuck(): boolean {
    const { clock, repos } = this.context;
    const now = clock.now();
    // While any turn runs, the others may be waiting for it.
    if (this.signs.size > 0) return now - Math.min(...this.signs.values()) > SILENT_MS + this.longestToolMs();
    return repos.turns
      .open()
      .some(({ createdAt }) => now - Math.max(createdAt, this.movedAt) > UNATTENDED_MS);
  }

  private longestToolMs(): number {
    const { shell, actions, mcp } = this.context.config.current;
    // A command can wait for its turn as long as it can run.
    const seconds = [2 * shell.timeoutSeconds, ...[...actions, ...mcp].map((tool) => tool.timeoutSeconds)];
    return Math.max(...seconds) * SECOND_MS;
  }

  private isOutboxStuck(): boolean {
    const { clock, repos } = this.context;
    const now = clock.now();
    const lines = repos.outbox
      .backlog()
      .map(({ chatId }) => ({ chatId, channel: channelOf(repos.chats.get(chatId)) }));
    // A platform that refuses one chat for now may be holding up its others too.
    const troubled = new Set(
      lines
        .filter(({ chatId, channel }) => this.egress.delayReason(chatId) || !this.isConnected(channel))
        .map(({ channel }) => channel),
    );
    const heads = lines
      .flatMap(({ chatId, channel }) => (troubled.has(channel) ? [] : (repos.outbox.next(chatId) ?? [])))
      .map(({ id, sentParts }) => `${id} ${sentParts}`);
    this.heads = new Map(heads.map((head) => [head, this.heads.get(head) ?? now]));
    return [...this.heads.values()].some((since) => now - since > UNATTENDED_MS);
  }

  private isConnected(channel: string): boolean {
    return this.connections.openChannel(channel)?.status.state === "connected";
  }
}

/** It needs no token, and so tells nothing but the verdict. */
export function healthEndpoint(health: Health): HttpEndpoint {
  return (scope) =>
    scope.get("/healthz", (_request, reply) => {
      const status = health.verdict();
      return reply.code(status === "ok" ? 200 : 503).send({ status });
    });
}
