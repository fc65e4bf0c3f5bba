import { MINUTE_MS, SECOND_MS } from "../../runtime/core/clock.ts";
import { type LocalizedText, sentences } from "../../runtime/core/language/phrase.ts";
import { localTime } from "../../runtime/core/local-time.ts";
import { parseAddress } from "../address.ts";
import type { GatewayContext } from "../context.ts";
import { problemText } from "../labels.ts";
import { say } from "../phrases.ts";
import type { Connection } from "./connection.ts";
import type { Connections } from "./connections.ts";

/** A shorter outage ends before anyone could act on a notice. */
const MAX_WAIT_MS = 5 * MINUTE_MS;
/** A connection that breaks again sooner has not ended the outage. */
const STEADY_MS = 45 * SECOND_MS;

interface Outage {
  readonly since: number;
  /** The accounts that have heard of it. */
  readonly told: Set<string>;
}

/**
 * Tells the owners, through the channels that work, of one that keeps failing to reconnect, and then that it is back.
 * One that has stopped for good says so itself. There is a timer only while a channel is down.
 */
export class Outages {
  private readonly outages = new Map<string, Outage>();
  private cancelTimer = (): void => {};

  constructor(
    private readonly context: GatewayContext,
    private readonly connections: Connections,
  ) {
    connections.changes.on("change", this.review);
  }

  close(): void {
    this.connections.changes.off("change", this.review);
    this.cancelTimer();
  }

  private readonly review = (): void => {
    const live = this.connections.all().filter(({ status }) => status.state !== "stopped");
    for (const id of this.outages.keys()) {
      if (!live.some(({ config }) => config.id === id)) this.outages.delete(id);
    }
    for (const connection of live) this.follow(connection);
    this.cancelTimer();
    if (this.outages.size > 0) this.cancelTimer = this.context.clock.after(STEADY_MS, this.review);
  };

  private follow({ config: { id }, status }: Connection): void {
    const { clock, config, owners } = this.context;
    const outage = this.outages.get(id) ?? { since: status.since, told: new Set() };
    const timeOf = (at: number): string => localTime(at, config.current.timezone);

    if (status.state === "connected") {
      if (clock.now() - status.since < STEADY_MS) return;
      this.outages.delete(id);
      if (outage.told.size === 0) return;
      this.tell([...outage.told], say`The channel \`${id}\` has been back since ${timeOf(status.since)}.`);
      return;
    }

    this.outages.set(id, outage);
    if (clock.now() - outage.since < MAX_WAIT_MS) return;
    const accounts = owners
      .accounts()
      .filter((account) => !outage.told.has(account) && this.reaches(account));
    if (accounts.length === 0) return;
    for (const account of accounts) outage.told.add(account);
    const news = say`The channel \`${id}\` has been down since ${timeOf(outage.since)}, and Foyer keeps trying.`;
    this.tell(accounts, sentences(news, status.problem));
  }

  /** When the whole network comes back, the first channel to connect must not report the others as down. */
  private reaches(account: string): boolean {
    const status = this.connections.openChannel(parseAddress(account).channel)?.status;
    return status?.state === "connected" && this.context.clock.now() - status.since >= STEADY_MS;
  }

  private tell(accounts: readonly string[], words: LocalizedText): void {
    const { repos, owners } = this.context;
    repos.store
      .write(() => {
        for (const chat of accounts.flatMap((account) => owners.directChat(account) ?? []))
          repos.outbox.add({ chatId: chat.id, thread: "" }, { kind: "report", text: problemText(words) });
      })
      .catch((error: unknown) => owners.reportFault(error, "telling of an outage"));
  }
}
