// The only cases in which a missing or a second answer is not Foyer's fault.
import { answeredIn, chatOf, type Evidence, groupBy, type Said, type Send, tagsIn } from "./evidence.ts";

/** The longest that anything counts as under way, on a machine that is busy with other work too. */
const UNDER_WAY_MS = 5000;

export class Exemptions {
  /** The tags that Foyer has in any way shown that it received. */
  readonly #received: Set<string>;
  readonly #sendsByChat: Map<string, Send[]>;

  constructor(private readonly evidence: Evidence) {
    const { said, requests, sends, effects } = evidence;
    this.#sendsByChat = groupBy(sends, chatOf);
    this.#received = new Set([
      ...said.filter((message) => message.wasAcknowledged).map(({ tag }) => tag),
      ...requests.flatMap(({ shown }) => shown),
      ...sends.flatMap(({ text }) => tagsIn(text)),
      ...effects,
    ]);
  }

  /** The platform keeps nothing, and had no connection to put the message on. */
  wasSaidToNobody(message: Said): boolean {
    return this.#isGone(message) && !message.wasConnected;
  }

  /** The platform keeps nothing, and the connection was cut before this message or any behind it was taken. */
  wasCutOff(message: Said): boolean {
    const cut = this.#cutsOf(message).find(({ at }) => at >= message.at);
    if (!this.#isGone(message) || !cut || cut.at - message.at > UNDER_WAY_MS) return false;
    return !this.evidence.said.some(
      ({ platform, at, tag }) =>
        platform === message.platform && at > message.at && at <= cut.at && this.#received.has(tag),
    );
  }

  /** How many copies of its answer were posted without Foyer learning of it, where it cannot ask afterwards. */
  unconfirmedCopies(message: Said): number {
    if (this.evidence.platforms[message.platform].exactlyOnce) return 0;
    const sends = this.#sendsByChat.get(chatOf(message)) ?? [];
    const isCopy = (send?: Send) => send !== undefined && answeredIn(send.text).includes(message.tag);
    return sends.filter((send, index) => {
      const next = sends[index + 1];
      // Once Foyer has gone on to something else in that chat, it knew.
      if (!isCopy(send) || !isCopy(next) || send.fate === "refused") return false;
      return (
        send.fate === "postedUnconfirmed" ||
        this.#cutsOf(send).some(
          ({ at, until }) => send.at >= at - UNDER_WAY_MS && send.at <= until && next.at > at,
        )
      );
    }).length;
  }

  #isGone({ platform, tag }: Said): boolean {
    return !this.evidence.platforms[platform].keepsWhileAway && !this.#received.has(tag);
  }

  #cutsOf(where: { platform: string }) {
    return this.evidence.cuts.filter(({ platform = where.platform }) => platform === where.platform);
  }
}
