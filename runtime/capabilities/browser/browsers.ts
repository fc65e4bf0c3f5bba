import { rm } from "node:fs/promises";
import { join, sep } from "node:path";
import type { Chat } from "../../core/chats/chats.ts";
import { HOUR_MS, MINUTE_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import type { People } from "../../core/people/people.ts";
import { counted } from "../../core/text.ts";
import { audienceOf } from "../../core/workspaces.ts";
import { Screen } from "./screen.ts";
import { BrowserSession } from "./session.ts";
import type { BrowserDeps } from "./settings.ts";
import { BrowserTakeover } from "./takeover.ts";

/** A browser that was used this lately is probably between two steps of a task. */
const IN_USE_MS = MINUTE_MS;
/** Far longer than anyone holds a browser object before using it. */
const KEPT_MS = HOUR_MS;

/** An audience's browser, who controls it, and what it shows. */
export interface AudienceBrowser {
  readonly session: BrowserSession;
  readonly takeover: BrowserTakeover;
  readonly screen: Screen;
}

/** A browser for each audience. The profiles lie beside the workspaces, where no tool can name them. */
export class Browsers {
  private readonly root: string;
  /** By the folder of their profile. */
  private readonly browsers = new Map<string, AudienceBrowser & { askedAt: number }>();
  private removals: Promise<unknown> = Promise.resolve();

  constructor(
    home: string,
    private readonly people: People,
    readonly deps: BrowserDeps,
    private readonly onHandedBack: (takeover: BrowserTakeover) => void,
  ) {
    this.root = join(home, "browser");
  }

  of(chat: Chat): AudienceBrowser {
    // The folder's name differs once a group is external, so outsiders never get the old profile, even if its removal
    // failed.
    const folder = join(this.root, audienceOf(chat), chat.workspace + (chat.external ? "+external" : ""));
    let browser = this.browsers.get(folder);
    if (!browser) {
      this.dropVacant();
      const session = new BrowserSession(folder, this.deps, () =>
        Promise.all([this.makeRoom(), this.removals]),
      );
      const takeover = new BrowserTakeover(session, this.deps.clock, this.onHandedBack);
      browser = { session, takeover, screen: new Screen(session, takeover), askedAt: 0 };
      this.browsers.set(folder, browser);
    }
    browser.askedAt = this.deps.clock.now();
    return browser;
  }

  /** With the profiles of whoever was joined to them by a link. */
  forgetPerson(personId: number): Promise<void> {
    const joined = this.people.merges().flatMap(({ from, into }) => (into === personId ? from : []));
    return this.remove([personId, ...joined].map((id) => `people/${id}`));
  }

  forgetGroup(chatId: number): Promise<void> {
    return this.remove([`chats/${chatId}`]);
  }

  async stop(): Promise<void> {
    await Promise.all([...[...this.browsers.values()].map(({ session }) => session.leave()), this.removals]);
  }

  private remove(audiences: readonly string[]): Promise<void> {
    const roots = audiences.map((audience) => join(this.root, audience));
    const closings = [...this.browsers]
      .filter(([folder]) => roots.some((root) => folder.startsWith(root + sep)))
      .map(([folder, { session }]) => this.browsers.delete(folder) && session.leave());

    const removed = Promise.all([this.removals, ...closings]).then(async () => {
      for (const root of roots) await rm(root, { recursive: true, force: true, maxRetries: 5 });
    });
    this.removals = removed.catch(() => {});
    return removed;
  }

  /** Every chat that ever called a browser tool would otherwise keep one in memory. */
  private dropVacant(): void {
    const before = this.deps.clock.now() - KEPT_MS;
    for (const [folder, { session, screen, askedAt }] of this.browsers)
      if (askedAt < before && session.isVacant && !screen.isWatched) this.browsers.delete(folder);
  }

  /** The browser that has been idle longest is closed. Its sign-ins stay in its profile. */
  private makeRoom(): Promise<void> | undefined {
    const { maxOpen } = this.deps.settings().browser;
    const open = [...this.browsers.values()].filter(({ session }) => session.isOpen);
    if (open.length < maxOpen) return undefined;

    const restedSince = this.deps.clock.now() - IN_USE_MS;
    const [oldest] = open
      .filter(({ session, takeover }) => !session.isBusy && !takeover.holder && session.usedAt <= restedSince)
      .sort((a, b) => a.session.usedAt - b.session.usedAt);
    if (oldest) return oldest.session.close();
    throw new Refusal(
      `Other chats are using the ${counted(maxOpen, "browser")} that may be open at once. Try again in a minute. An owner can raise browser.maxOpen in foyer.yaml.`,
    );
  }
}
