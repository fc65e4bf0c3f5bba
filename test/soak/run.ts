// One soak: the built program is started, sent messages and killed, again and again, and at last left to finish.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { foyer, type Launched } from "../support/process.ts";
import { check } from "./checker.ts";
import { isScheduled } from "./evidence.ts";
import { Random } from "./random.ts";
import { type Setup, setUp } from "./setup.ts";

export interface Plan {
  seed: number;
  messages: number;
  kills: number;
  /** After this, the run ends wherever it is, and fails. */
  limitSeconds: number;
  /** Runs after each kill, while Foyer is down. */
  afterKill?(home: string, kills: number): void;
}

/** People get this far ahead of the model and no further, so the pace is the machine's. */
const MAX_AHEAD = 12;
/** Longer than any pause that Foyer makes by itself. */
const TIMEOUT_MS = 45_000;
/** Every so many runs, the process is killed while it is still starting. */
const STILLBORN_EVERY = 8;

/** The home is the caller's to remove. It has Foyer's output in `log`. */
export async function soak(plan: Plan) {
  const startedAt = performance.now();
  const setup = await setUp(plan.seed);
  const run = new Run(plan, setup, startedAt + plan.limitSeconds * 1000);
  try {
    await run.play();
  } finally {
    await setup.close();
  }

  const evidence = setup.evidence();
  return {
    evidence,
    ...check(evidence),
    /** What spoils a run apart from the checker's findings. */
    troubles: [...run.troubles, ...setup.violations()],
    injected: setup.injected,
    seconds: (performance.now() - startedAt) / 1000,
    home: setup.home,
  };
}

class Halt extends Error {}

class Run {
  readonly troubles: string[] = [];
  readonly #dice: Random;
  /** The tags of this process run that are sure to reach the model. */
  readonly #sure: string[] = [];
  #process: Launched;
  #written = 0;

  constructor(
    private readonly plan: Plan,
    private readonly setup: Setup,
    private readonly deadline: number,
  ) {
    this.#dice = new Random(plan.seed, 4);
  }

  async play(): Promise<void> {
    const { plan, setup } = this;
    const deciding = setInterval(() => setup.crowd.decide(), 200);
    try {
      this.#start();
      await this.#introduce();
      for (let life = 1; life <= plan.kills; life++) {
        setup.injectedFaults.isCalm = false;
        if (life % STILLBORN_EVERY === 0) await sleep(this.#dice.below(1500));
        else await this.#live(life);
        await this.#killAndRestart(life);
      }
      setup.injectedFaults.isCalm = true;
      await this.#live(plan.kills + 1);
      await this.#settle();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.troubles.push(error.message);
    } finally {
      clearInterval(deciding);
      await this.#end("SIGTERM");
    }
  }

  /** A platform's history is read only from the first connection on, and only of chats that Foyer knows. */
  async #introduce(): Promise<void> {
    await this.#connected();
    const greeted = this.setup.offices.flatMap(({ fake, everyone }) =>
      everyone.map((from) => ({ fake, chat: fake.say({ from, text: "!new" }).chat })),
    );
    await this.#until(() => greeted.every(({ fake, chat }) => fake.messages(chat).length > 0));
  }

  async #live(life: number): Promise<void> {
    const { injectedFaults, modelScript } = this.setup;
    await this.#connected();
    const earlier = this.#sure.splice(0);
    while (this.#written < this.#dueBy(life)) {
      this.#write();
      if (!injectedFaults.isCalm && this.#dice.chance(0.02)) void injectedFaults.dropSocket();
      await sleep(this.#dice.below(12));
      await this.#until(() => this.#sure.filter((tag) => !modelScript.asked.has(tag)).length <= MAX_AHEAD);
    }
    // Otherwise a platform that is slow to catch up would miss every process run.
    await this.#until(() => earlier.every((tag) => modelScript.asked.has(tag)));
    await sleep(this.#dice.below(150));
  }

  async #killAndRestart(life: number): Promise<void> {
    const { injectedFaults, offices, home, count } = this.setup;
    this.#demandLife();
    const cut = injectedFaults.cut();
    await this.#end("SIGKILL");
    count("kill -9");
    while (offices.some(({ fake }) => fake.connected)) await sleep(5);
    this.plan.afterKill?.(home.root, life);

    const whileDown = Math.min(this.#dice.below(10), this.#dueBy(life + 1) - this.#written);
    for (let written = 0; written < whileDown; written++) this.#write();
    this.#start();
    // What the dead process had already written may only now be read by a fake.
    await sleep(20);
    cut.until = performance.now();
  }

  /** Waits for what is still missing, for as long as anything moves. */
  async #settle(): Promise<void> {
    const { crowd, evidence } = this.setup;
    let missing = Number.POSITIVE_INFINITY;
    for (let movedAt = performance.now(); missing > 0 && performance.now() - movedAt < TIMEOUT_MS; ) {
      crowd.nudge();
      await sleep(1000);
      this.#demandLife();
      const { length } = check(evidence()).faults.lost;
      if (length < missing) movedAt = performance.now();
      missing = length;
    }
  }

  #dueBy(life: number): number {
    return Math.round((this.plan.messages * life) / (this.plan.kills + 1));
  }

  #write(): void {
    this.#written++;
    const message = this.setup.crowd.write();
    if (message.office.kind.keepsWhileAway && !isScheduled(message)) this.#sure.push(message.tag);
  }

  #start(): void {
    this.#process = foyer(this.setup.home, ["start"]);
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    await this.#process.end(signal);
    const { stdout, stderr } = this.#process;
    appendFileSync(
      join(this.setup.home.root, "log"),
      `${stdout}${stderr}${signal} at ${Math.round(performance.now())} ms\n`,
    );
  }

  /** Until each platform has been connected to. A poll is held only between batches, so not all at one moment. */
  async #connected(): Promise<void> {
    let awaited = this.setup.offices;
    await this.#until(() => {
      awaited = awaited.filter(({ fake }) => !fake.connected);
      return awaited.length === 0;
    });
  }

  /** Gives up silently in the end: whatever is stuck shows in the evidence. */
  async #until(holds: () => boolean): Promise<void> {
    const since = performance.now();
    do this.#demandLife();
    while (!holds() && performance.now() - since < TIMEOUT_MS && (await sleep(5, true)));
  }

  #demandLife(): void {
    const { child, stderr } = this.#process;
    if (child.exitCode !== null || child.signalCode !== null)
      throw new Halt(`Foyer ended by itself: ${stderr.slice(-2000)}`);
    if (performance.now() > this.deadline)
      throw new Halt(`The limit of ${this.plan.limitSeconds} seconds was reached.`);
  }
}
