import { rm } from "node:fs/promises";
import { join, sep } from "node:path";
import type { Chat } from "../../core/chats/chats.ts";
import { HOUR_MS, MINUTE_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import type { People } from "../../core/people/people.ts";
import { counted } from "../../core/text.ts";
import { audienceOf } from "../../core/workspaces.ts";
import { Helm } from "./helm.ts";
import { Screen } from "./screen.ts";
import { Seat } from "./seat.ts";
import type { BrowserParts } from "./settings.ts";

/** A browser that was used this lately is probably between two steps of a task. */
const IN_USE_MS = MINUTE_MS;
/** Far longer than anyone holds a station before they use it. */
const KEPT_MS = HOUR_MS;

/** An audience's browser, who steers it, and what it shows. */
export interface Station {
  readonly seat: Seat;
  readonly helm: Helm;
  readonly screen: Screen;
}

/** A browser for each audience. The profiles lie beside the workspaces, where no tool can name them. */
export class Browsers {
  private readonly root: string;
  /** By the folder of their profile. */
  private readonly stations = new Map<string, Station & { askedAt: number }>();
  private removals: Promise<unknown> = Promise.resolve();

  constructor(
    home: string,
    private readonly people: People,
    readonly parts: BrowserParts,
  ) {
    this.root = join(home, "browser");
  }

  of(chat: Chat): Station {
    // By its very name, a profile from before the outsiders came is never theirs, even if its removal failed.
    const folder = join(this.root, audienceOf(chat), chat.workspace + (chat.external ? "+external" : ""));
    let station = this.stations.get(folder);
    if (!station) {
      this.dropVacant();
      const seat = new Seat(folder, this.parts, () => Promise.all([this.makeRoom(), this.removals]));
      const helm = new Helm(seat, this.parts.clock);
      station = { seat, helm, screen: new Screen(seat, helm), askedAt: 0 };
      this.stations.set(folder, station);
    }
    station.askedAt = this.parts.clock.now();
    return station;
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
    await Promise.all([...[...this.stations.values()].map(({ seat }) => seat.leave()), this.removals]);
  }

  private remove(audiences: readonly string[]): Promise<void> {
    const roots = audiences.map((audience) => join(this.root, audience));
    const closings = [...this.stations]
      .filter(([folder]) => roots.some((root) => folder.startsWith(root + sep)))
      .map(([folder, { seat }]) => this.stations.delete(folder) && seat.leave());

    const removed = Promise.all([this.removals, ...closings]).then(async () => {
      for (const root of roots) await rm(root, { recursive: true, force: true, maxRetries: 5 });
    });
    this.removals = removed.catch(() => {});
    return removed;
  }

  /** Every chat that ever called a browser tool would otherwise keep one in memory. */
  private dropVacant(): void {
    const before = this.parts.clock.now() - KEPT_MS;
    for (const [folder, { seat, screen, askedAt }] of this.stations)
      if (askedAt < before && seat.isVacant && !screen.isWatched) this.stations.delete(folder);
  }

  /** The browser that has rested longest gives way. Its sign-ins stay in its profile. */
  private makeRoom(): Promise<void> | undefined {
    const { maxOpen } = this.parts.settings().browser;
    const open = [...this.stations.values()].filter(({ seat }) => seat.isOpen);
    if (open.length < maxOpen) return undefined;

    const restedSince = this.parts.clock.now() - IN_USE_MS;
    const [oldest] = open
      .filter(({ seat, helm }) => !seat.isBusy && !helm.holder && seat.usedAt <= restedSince)
      .sort((a, b) => a.seat.usedAt - b.seat.usedAt);
    if (oldest) return oldest.seat.close();
    throw new Refusal(
      `Other chats are using the ${counted(maxOpen, "browser")} that may be open at once. Try again in a minute. An owner can raise browser.maxOpen in foyer.yaml.`,
    );
  }
}
