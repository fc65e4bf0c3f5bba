import { sleep, unlessAborted, within } from "../async.ts";
import { messageOf, type ReportFault } from "../errors.ts";
import { say } from "../language/phrases.ts";
import { choiceAt } from "./model-choice.ts";
import { type RunDeps, runTurn } from "./runner.ts";
import { Slots } from "./slots.ts";
import { runsBeside, type Turn } from "./turns.ts";

/** Fetches what a turn needs from outside, such as its attachments, and resolves once that is stored. */
export type Gather = (turn: Turn) => Promise<void>;

const DIRECT_CALLS_AT_ONCE = 16;
const CRASHES_BEFORE_ALONE = 3;
const CRASH_NOTICE = say`I gave up on this message, because Foyer crashed each time it worked on it. Please try it in another form.`;

/** Runs each session's turns in order, and sessions side by side. It is woken by events and never polls. */
export class Scheduler {
  private readonly slots = new Slots(() => this.deps.settings().limits.concurrentTurns);
  private readonly directSlots = new Slots(() => DIRECT_CALLS_AT_ONCE);
  private readonly cliSlots = new Map<string, Slots>();
  private readonly draining = new Map<number, Promise<void>>();
  private readonly direct = new Set<Promise<void>>();
  private readonly active = new Map<number, AbortController>();
  private suspectsTried: Promise<void> = Promise.resolve();
  private stopping = false;

  constructor(
    private readonly deps: RunDeps,
    private readonly gather: Gather,
    private readonly reportFault: ReportFault,
  ) {}

  /** Resumes the turns that the last process left, then runs each new one. */
  async start(): Promise<void> {
    const { store, turns } = this.deps.repos;
    turns.on("ended", (turn) => turn.state !== "done" && this.active.get(turn.id)?.abort());
    await store.write(() => {
      turns.pauseRunning("crash");
      const culprits = turns.open().filter((turn) => turn.crashes > CRASHES_BEFORE_ALONE);
      for (const turn of culprits) turns.end(turn.id, "failed", CRASH_NOTICE);
    });

    const open = turns.open();
    this.suspectsTried = this.tryAlone(open.filter((turn) => turn.crashes === CRASHES_BEFORE_ALONE));
    turns.on("queued", (turn) => this.wake(turn));
    for (const turn of open) this.wake(turn);
  }

  /** Gives running turns a while to end. The rest go on at the next start. */
  async stop(graceMs: number): Promise<void> {
    this.stopping = true;
    await within(this.deps.clock, graceMs, Promise.all([this.slots.drained(), this.directSlots.drained()]));
    for (const controller of this.active.values()) controller.abort();
    await Promise.all([...this.draining.values(), ...this.direct]);
    await this.deps.agents.close();

    const { store, turns } = this.deps.repos;
    await store.write(() => turns.pauseRunning("stop"));
  }

  /** Runs a turn that crashed before on its own, so that another crash can be attributed to it. */
  private async tryAlone(suspects: Turn[]): Promise<void> {
    for (const turn of suspects) await this.attempt(turn);
  }

  private wake(turn: Turn): void {
    if (runsBeside(turn)) {
      const running = this.runBeside(turn).finally(() => this.direct.delete(running));
      this.direct.add(running);
    } else if (!this.draining.has(turn.sessionId)) {
      this.draining.set(turn.sessionId, this.drain(turn.sessionId));
    }
  }

  private async runBeside(turn: Turn): Promise<void> {
    await this.suspectsTried;
    // A helper is not ready at first if its chat has changed while it was being prepared.
    const mayRetry = await this.attempt(turn);
    const now = this.deps.repos.turns.get(turn.id);
    if (mayRetry && !this.stopping && now.state === "queued") await this.runBeside(now);
  }

  private async drain(sessionId: number): Promise<void> {
    await this.suspectsTried;
    while (!this.stopping) {
      const turn = this.deps.repos.turns.next(sessionId);
      if (!turn || !(await this.attempt(turn))) break;
    }
    this.draining.delete(sessionId);
  }

  /** False when the turn could be neither run nor failed, so that trying again would only spin. */
  private async attempt(turn: Turn): Promise<boolean> {
    const controller = new AbortController();
    this.active.set(turn.id, controller);
    try {
      await this.run(turn, controller.signal);
      return true;
    } catch (error) {
      return controller.signal.aborted || (await this.fail(turn, error, controller.signal));
    } finally {
      this.active.delete(turn.id);
    }
  }

  /** Waiting for downloads takes no slot. Each turn joins the back of its asker's queue, so their sessions take turns. */
  private async run(turn: Turn, signal: AbortSignal): Promise<void> {
    const { clock, repos } = this.deps;
    if (turn.state === "queued" && turn.work.kind === "agent") {
      if (turn.readyAt > clock.now()) await sleep(clock, turn.readyAt - clock.now(), signal);
      await unlessAborted(this.prepare(turn), signal);
    }
    const claimant = { personId: turn.askerId, isUnattended: repos.chats.isUnattended(turn.chatId) };
    const inSlot = (): Promise<void> =>
      (turn.work.kind === "call" ? this.directSlots : this.slots).run(claimant, async () => {
        if (!this.stopping && !signal.aborted) await runTurn(turn.id, this.deps, signal);
      });
    await (this.cliSlotsFor(turn)?.run(claimant, inSlot) ?? inSlot());
  }

  private async prepare(turn: Turn): Promise<void> {
    await this.gather(turn);
    for (const provider of this.deps.contextProviders) await provider.prepare?.(turn);
  }

  /** A CLI holds fewer conversations than there are slots, so those are shared out too. */
  private cliSlotsFor(turn: Turn): Slots | undefined {
    const { repos, settings } = this.deps;
    if (turn.work.kind === "call" || settings().clis.length === 0) return undefined;
    const { agent } = choiceAt(turn, repos, settings(), turn.work);
    if (agent === "builtin") return undefined;
    const size = (): number => settings().clis.find(({ name }) => name === agent)?.conversations ?? 1;
    const slots = this.cliSlots.get(agent) ?? new Slots(size);
    this.cliSlots.set(agent, slots);
    return slots;
  }

  private async fail(turn: Turn, error: unknown, signal: AbortSignal): Promise<boolean> {
    const { store, turns } = this.deps.repos;
    this.reportFault(error, `running turn ${turn.id}`);
    const notice = say`Something went wrong inside Foyer (${messageOf(error)}). Please try again, and tell an owner if it keeps happening.`;
    return store
      .persist(() => turns.end(turn.id, "failed", notice), signal)
      .then(
        () => true,
        () => false,
      );
  }
}
