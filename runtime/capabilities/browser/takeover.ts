import { type Clock, MINUTE_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import type { Browser } from "./browser.ts";
import { dispatch, type InputEvent } from "./input.ts";
import type { Destination } from "./navigation.ts";
import type { BrowserSession } from "./session.ts";
import { permitFor, type SiteCheck } from "./sites.ts";

/** Long enough to reload the page, or to fetch a code from a phone that has put the page to sleep. */
export const GONE_MS = 2 * MINUTE_MS;

export interface Person {
  readonly id: number;
  readonly name: string;
  /** Where they may go. */
  readonly permit: SiteCheck;
}

/** Someone else has the browser, or nobody has. */
export class NotInControl extends Refusal {}

/** Who controls a browser: the agent, unless a person has taken over. */
export class BrowserTakeover {
  holder: Person | undefined;
  /** The ids of those who watch, once for each stream. */
  private readonly watchers: number[] = [];
  private cancelReturn = (): void => {};

  constructor(
    private readonly session: BrowserSession,
    private readonly clock: Clock,
    private readonly onHandedBack: (takeover: BrowserTakeover) => void,
  ) {
    session.on("changed", () => {
      if (!session.isOpen) this.release();
    });
  }

  /** After the step that the agent is in the middle of, if any. */
  take(person: Person, signal: AbortSignal): Promise<void> {
    return this.session.use({ signal, opens: true }, async (browser) => {
      if (this.holder) this.check(person);
      await browser.tab();
      browser.begin({ permit: person.permit, dialogs: "show" });
      this.holder = person;
      this.awaitReturn();
      this.session.emit("changed");
    });
  }

  handBack(person: Person): void {
    if (!this.holder) return;
    this.check(person);
    this.release();
  }

  /** Gives the function to call when they stop watching. */
  attend({ id }: Person): () => void {
    this.watchers.push(id);
    if (id === this.holder?.id) this.awaitReturn();
    return () => {
      this.watchers.splice(this.watchers.indexOf(id), 1);
      if (id === this.holder?.id) this.awaitReturn();
    };
  }

  go(person: Person, to: Destination, signal: AbortSignal): Promise<void> {
    return this.steer(person, signal, async (browser, signal) => {
      const { travel } = await import("./navigation.ts");
      browser.begin(browser.policy);
      browser.answerDialog(false);
      await travel(browser, to, signal);
    });
  }

  send(person: Person, events: readonly InputEvent[], signal: AbortSignal): Promise<void> {
    return this.steer(person, signal, async (browser) => {
      for (const event of events) {
        if (browser.dialog || this.holder?.id !== person.id) return;
        await untilDialog(browser, dispatch(await browser.tab(), event));
      }
    });
  }

  answer(person: Person, isAccepted: boolean, text: string | undefined): void {
    this.check(person);
    this.session.browser?.answerDialog(isAccepted, text);
  }

  private async steer(
    person: Person,
    signal: AbortSignal,
    work: (browser: Browser, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    this.check(person);
    this.awaitReturn();
    await this.session.use({ signal }, (browser, signal) => {
      this.check(person);
      return work(browser, signal);
    });
  }

  private check({ id }: Person): void {
    if (!this.holder) throw new NotInControl("The agent has the browser. Take it over first.");
    if (this.holder.id !== id) throw new NotInControl(`${this.holder.name} has taken the browser over.`);
  }

  private awaitReturn(): void {
    this.cancelReturn();
    if (this.holder && !this.watchers.includes(this.holder.id))
      this.cancelReturn = this.clock.after(GONE_MS, () => this.release());
  }

  /** The page may stay on its site, but loses the person's wider permissions. */
  private release(): void {
    const { holder } = this;
    if (!holder) return;
    this.holder = undefined;
    this.cancelReturn();

    const { browser } = this.session;
    const rules: SiteCheck = (site) => (holder.permit(site) === "deny" ? "deny" : "ask");
    browser?.begin({ permit: permitFor(browser.site ? [browser.site] : [], rules) });
    browser?.answerDialog(false);
    this.session.emit("changed");
    this.onHandedBack(this);
  }
}

/**
 * An event that opens a dialog is not done until that is answered. One that closes its tab fails, and the error
 * goes no further, since it could quote what was typed.
 */
function untilDialog(browser: Browser, dispatched: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const onChange = (): void => browser.dialog && end();
    function end(): void {
      browser.off("changed", onChange);
      resolve();
    }
    browser.on("changed", onChange);
    dispatched.then(end, end);
  });
}
