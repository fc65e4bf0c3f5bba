/** Whose work it is. A trigger counts as a person. */
export interface SlotOwner {
  readonly personId: number;
  readonly isUnattended: boolean;
}

/** One kind of work: people's messages, or schedules and triggers. */
class Lane {
  running = 0;
  private readonly held = new Map<number, number>();
  /** By person, in the order in which they are served. */
  private readonly waiting = new Map<number, (() => void)[]>();

  join(personId: number, start: () => void): void {
    const line = this.waiting.get(personId) ?? [];
    line.push(start);
    this.waiting.set(personId, line);
  }

  /** Starts the work of the first person who holds fewer slots than are free, and sends them to the back. */
  startNext(free: number): boolean {
    if (free <= 0) return false;
    for (const [personId, line] of this.waiting) {
      if ((this.held.get(personId) ?? 0) >= free) continue;
      this.count(personId, 1);
      line.shift()?.();
      this.waiting.delete(personId);
      if (line.length > 0) this.waiting.set(personId, line);
      return true;
    }
    return false;
  }

  count(personId: number, change: 1 | -1): void {
    const held = (this.held.get(personId) ?? 0) + change;
    if (held > 0) this.held.set(personId, held);
    else this.held.delete(personId);
    this.running += change;
  }
}

/**
 * Limits how many turns run at once, and shares the slots fairly. Running work is never interrupted, so slots are
 * reserved: unattended work gets at most half of them, and one person at most half of those that others leave.
 */
export class Slots {
  private readonly messages = new Lane();
  private readonly unattended = new Lane();
  private readonly unfinished = new Set<Promise<void>>();

  constructor(private readonly size: () => number) {}

  run({ personId, isUnattended }: SlotOwner, work: () => Promise<void>): Promise<void> {
    const lane = isUnattended ? this.unattended : this.messages;
    const done = new Promise<void>((start) => lane.join(personId, start)).then(work).finally(() => {
      this.unfinished.delete(done);
      lane.count(personId, -1);
      this.fill();
    });
    this.unfinished.add(done);
    this.fill();
    return done;
  }

  /** Resolves once all that is running or waiting now has ended. */
  async drained(): Promise<void> {
    await Promise.allSettled(this.unfinished);
  }

  private fill(): void {
    const { messages, unattended } = this;
    const size = this.size();
    const free = (): number => size - messages.running - unattended.running;
    // Even where there is only one slot, a message does not wait for unattended work.
    const forMessages = (): number => (messages.running === 0 ? Math.max(free(), 1) : free());
    const forUnattended = (): number => Math.min(free(), Math.max(size >> 1, 1) - unattended.running);
    while (messages.startNext(forMessages()) || unattended.startNext(forUnattended()));
  }
}
