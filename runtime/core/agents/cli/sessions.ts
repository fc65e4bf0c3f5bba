import { unlessAborted } from "../../async.ts";
import type { Clock } from "../../clock.ts";
import type { CliSettings } from "../settings.ts";
import { CliSession, type Connection } from "./session.ts";

/** Bounds the conversations that a CLI holds. A turn keeps its seat to the end, and an idle seat gives way to any turn. */
export class CliSessions {
  private taken = 0;
  /** By conversation, the longest unused first. */
  private readonly idle = new Map<number, { session: CliSession; cancelTimer(): void }>();
  private readonly waiting = new Set<() => void>();

  constructor(private readonly clock: Clock) {}

  /** Waits in line. Undefined when `signal` aborts first. */
  async take(
    conversationId: number,
    connection: Connection,
    { conversations }: CliSettings,
    signal: AbortSignal,
  ): Promise<CliSession | undefined> {
    if (this.taken < conversations) this.taken++;
    else if (!(await this.inherit(signal))) return undefined;

    const own = this.remove(conversationId);
    if (own?.connection === connection) return own;
    own?.close();
    for (const id of this.idle.keys())
      if (this.taken + this.idle.size > conversations) this.remove(id)?.close();
    return new CliSession(connection, this.clock);
  }

  giveBack(conversationId: number, session: CliSession, { idleMs }: CliSettings): void {
    if (session.isWarm) {
      this.remove(conversationId)?.close();
      const cancelTimer = this.clock.after(idleMs, () => this.remove(conversationId)?.close());
      this.idle.set(conversationId, { session, cancelTimer });
    } else {
      session.close();
    }
    const [next] = this.waiting;
    if (next) next();
    else this.taken--;
  }

  closeIdle(): void {
    for (const id of this.idle.keys()) this.remove(id)?.close();
  }

  /** Whether a turn that ended has passed its place on to this one. */
  private async inherit(signal: AbortSignal): Promise<boolean> {
    let heir = (): void => {};
    const passedOn = new Promise<void>((resolve) => {
      heir = () => {
        this.waiting.delete(heir);
        resolve();
      };
    });
    this.waiting.add(heir);
    await unlessAborted(passedOn, signal);
    return !this.waiting.delete(heir);
  }

  private remove(conversationId: number): CliSession | undefined {
    const entry = this.idle.get(conversationId);
    this.idle.delete(conversationId);
    entry?.cancelTimer();
    return entry?.session;
  }
}
