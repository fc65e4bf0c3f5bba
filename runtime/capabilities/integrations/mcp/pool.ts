import { type Connection, keyOf } from "../settings.ts";
import { Lease, type LeaseDeps } from "./lease.ts";
import { SessionLost } from "./lifetime.ts";
import type { McpSession } from "./session.ts";

/** The servers that are running. One is started by the first call that needs it, also after a crash. */
export class Pool {
  private readonly leases = new Set<Lease>();

  constructor(private readonly deps: LeaseDeps) {}

  async use<T>(
    connection: Connection,
    signal: AbortSignal,
    work: (session: McpSession, lease: Lease) => Promise<T>,
  ): Promise<T> {
    const attempt = (): Promise<T> => {
      const lease = this.leaseFor(connection);
      return lease.use((session) => work(session, lease), signal);
    };
    return attempt().catch((error: unknown) =>
      error instanceof SessionLost ? attempt() : Promise.reject(error),
    );
  }

  isRunning(connection: Connection): boolean {
    return this.find(connection) !== undefined;
  }

  /** Retires those whose settings or account have changed. `stampOf` gives undefined for a server that is gone. */
  follow(stampOf: (connection: Connection) => string | undefined): void {
    for (const lease of this.leases) if (stampOf(lease.connection) !== lease.stamp) lease.retire();
  }

  async close(): Promise<void> {
    const leases = [...this.leases];
    for (const lease of leases) lease.end();
    await Promise.all(leases.map(({ ended }) => ended));
  }

  private find(connection: Connection): Lease | undefined {
    return [...this.leases].find((lease) => lease.isUsable && keyOf(lease.connection) === keyOf(connection));
  }

  /** A session belongs to the account that opened it, so another account gets another. */
  private leaseFor(connection: Connection): Lease {
    this.deps.life.throwIfAborted();
    const stamp = this.deps.accounts.stampOf(connection);
    const running = this.find(connection);
    if (running?.stamp === stamp) return running;
    running?.retire();

    const lease = new Lease(connection, stamp, this.deps);
    this.leases.add(lease);
    void lease.ended.then(() => this.leases.delete(lease));
    return lease;
  }
}
