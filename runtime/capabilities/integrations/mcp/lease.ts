import { unlessAborted } from "../../../core/async.ts";
import { MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import type { IntegrationDeps } from "../deps.ts";
import type { ListedTool } from "../listing.ts";
import type { Refresher } from "../oauth/refresher.ts";
import type { Connection } from "../settings.ts";
import { serverFetch } from "./http.ts";
import { SessionLifetime, SessionLost } from "./lifetime.ts";
import type { McpSession } from "./session.ts";

export interface LeaseDeps extends IntegrationDeps {
  readonly refresher: Refresher;
  /** The host's PATH, on which programs are looked for. */
  readonly path: string;
  readonly version: string;
}

/** A server that announces one change after another is asked for its list no more often. */
const RELIST_GAP_MS = SECOND_MS;

/** A server that is running for one connection, under one account: from the first use until it is idle or fails. */
export class Lease {
  /** Resolves once it has ended, and its program with it. */
  readonly ended: Promise<void>;

  private readonly watch = new SessionLifetime();
  private readonly opening: Promise<McpSession>;
  private session: McpSession | undefined;
  private users = 0;
  private isRetired = false;
  private isListStale = true;
  private cancelIdle = (): void => {};
  private cancelRelist = (): void => {};

  constructor(
    readonly connection: Connection,
    readonly stamp: string,
    private readonly deps: LeaseDeps,
  ) {
    this.ended = new Promise((resolve) =>
      this.watch.signal.addEventListener("abort", () => resolve(this.release())),
    );
    this.opening = this.open();
    this.opening.catch((error: unknown) => this.watch.end(error));
  }

  get isUsable(): boolean {
    return !this.isRetired && !this.watch.signal.aborted;
  }

  async use<T>(work: (session: McpSession) => Promise<T>, signal: AbortSignal): Promise<T> {
    this.users++;
    this.cancelIdle();
    this.watch.reset();
    try {
      const session = await unlessAborted(this.opening, signal);
      if (!session) throw signal.reason;
      await session.check(signal);
      return await work(session);
    } catch (error) {
      if (error instanceof SessionLost) this.isRetired = true;
      throw error;
    } finally {
      if (--this.users === 0) this.rest();
    }
  }

  /** Asks for the tool list, and stores it. */
  async relist(session: McpSession, signal: AbortSignal): Promise<ListedTool[]> {
    this.isListStale = false;
    const { store, accounts } = this.deps;
    const listing = await session.listTools(signal);
    await store.write(() => {
      if (accounts.stampOf(this.connection) === this.stamp) accounts.keepListing(this.connection, listing);
    });
    return listing.tools;
  }

  /** Follows a change that the server has announced. If that fails, the next call starts it anew, and so finds out why. */
  async catchUp(session: McpSession, signal: AbortSignal): Promise<void> {
    if (this.isListStale) await this.relist(session, signal).catch(() => this.retire());
  }

  /** It takes no more calls, and ends after those that are under way. */
  retire(): void {
    this.isRetired = true;
    if (this.users === 0) this.end();
  }

  end(): void {
    this.watch.end(new Refusal("It was stopped."));
  }

  private async open(): Promise<McpSession> {
    const { clock, refresher, lineTo } = this.deps;
    const { connection, watch } = this;
    const { reach, timeoutSeconds } = connection.server;
    const cancelLimit = clock.after(timeoutSeconds * SECOND_MS, () =>
      watch.end(new Refusal(`It did not start within ${timeoutSeconds} seconds.`)),
    );
    try {
      const { McpSession } = await import("./session.ts");
      const session = new McpSession({ ...this.deps, watch, onListChanged: () => this.listChanged() });
      this.session = session;
      if (reach.kind === "program") {
        await session.start(reach);
      } else {
        const tokens = (refused?: string) => refresher.tokenFor(connection, reach, refused);
        await session.dial(reach, serverFetch(reach, (await lineTo(reach)).fetch, tokens, watch));
      }
      await this.relist(session, watch.signal);
      return session;
    } finally {
      cancelLimit();
    }
  }

  private listChanged(): void {
    if (this.isListStale || !this.isUsable) return;
    this.isListStale = true;
    this.cancelRelist();
    this.cancelRelist = this.deps.clock.after(RELIST_GAP_MS, () => {
      if (this.session) void this.catchUp(this.session, this.watch.signal);
    });
  }

  private rest(): void {
    const idleMs = this.connection.server.idleMinutes * MINUTE_MS;
    if (this.isUsable) this.cancelIdle = this.deps.clock.after(idleMs, () => this.end());
    else this.end();
  }

  private async release(): Promise<void> {
    this.cancelIdle();
    this.cancelRelist();
    await this.session?.close();
  }
}
