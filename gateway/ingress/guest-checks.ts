import { lifetime, within } from "../../runtime/core/async.ts";
import { type Chat, homeIdOf, isGroup } from "../../runtime/core/chats/chats.ts";
import { MINUTE_MS, SECOND_MS } from "../../runtime/core/clock.ts";
import { messageOf } from "../../runtime/core/errors.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import { parseAddress } from "../address.ts";
import type { Basics } from "../basics.ts";
import type { Connections } from "../connections/connections.ts";
import { channelOf, type Link, type LinkStatus } from "../connections/link.ts";
import { chatLabel, problemText } from "../labels.ts";
import type { Admission } from "./admission.ts";
import { say } from "./phrases.ts";

const RECHECK_MS = 10 * MINUTE_MS;
const PATIENCE_MS = 30 * SECOND_MS;

interface Check {
  readonly at: number;
  readonly done: Promise<void>;
}

/**
 * Asks the platform which guest accounts are in the approved groups. Its events tell only of those who join while
 * Foyer is connected, so each group is checked after every connect, and again while it is in use.
 */
export class GuestChecks {
  /** By chat, for each stretch in which a channel is connected. */
  private readonly checks = new WeakMap<LinkStatus, Map<number, Check>>();
  /** The channels whose last check failed. The owners have been told. */
  private readonly failing = new Set<string>();
  private readonly life = lifetime();

  constructor(
    private readonly basics: Basics,
    private readonly connections: Connections,
    private readonly admission: Admission,
  ) {
    connections.changes.on("change", () => {
      for (const { link } of connections.all()) {
        if (link?.channel.guests && link.status.state === "connected" && !this.checks.has(link.status))
          this.checkAll(link).catch((error: unknown) =>
            basics.owners.reportFault(error, "looking for guests"),
          );
      }
    });
  }

  /** A turn waits for its group's first check. Later ones run beside it. */
  async before(turn: Turn): Promise<void> {
    const { chats } = this.basics.records;
    const chat = chats.get(homeIdOf(chats.get(turn.chatId)));
    const link = this.connections.link(channelOf(chat));
    if (link?.channel.guests && isGroup(chat))
      await within(this.basics.clock, PATIENCE_MS, this.check(link, chat));
  }

  close(): void {
    this.life.abort();
  }

  private async checkAll(link: Link): Promise<void> {
    this.checks.set(link.status, new Map());
    const approved = this.basics.records.chats.groups().filter(({ mode }) => mode !== null);
    for (const chat of approved.filter((group) => channelOf(group) === link.id)) await this.check(link, chat);
  }

  private async check(link: Link, chat: Chat): Promise<void> {
    const now = this.basics.clock.now();
    const checks = this.checks.get(link.status) ?? new Map<number, Check>();
    this.checks.set(link.status, checks);
    const last = checks.get(chat.id);
    if (last && now - last.at < RECHECK_MS) return last.done;

    const asking = this.ask(link, chat).then((isAnswered) => void (isAnswered || checks.delete(chat.id)));
    const done = last?.done ?? asking;
    checks.set(chat.id, { at: now, done });
    return done;
  }

  private async ask({ id, channel }: Link, chat: Chat): Promise<boolean> {
    const { records, owners } = this.basics;
    const { signal } = this.life;
    try {
      const guests = (await channel.guests?.(parseAddress(chat.address).id, signal)) ?? [];
      signal.throwIfAborted();
      if (guests.length > 0)
        await records.store.write(() =>
          this.admission.followOutsiders(records.chats.get(chat.id), { guests }),
        );
      this.failing.delete(id);
      return true;
    } catch (error) {
      if (signal.aborted || this.failing.has(id)) return false;
      this.failing.add(id);
      owners.warn(
        say`I could not check whether guest accounts are in ${chatLabel(chat)}, and will try again when I am next asked something there. ${problemText(messageOf(error))}`,
        "markdown",
      );
      return false;
    }
  }
}
