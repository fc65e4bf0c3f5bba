// What goes wrong on the platforms' side, and the record of every send and every cut.
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal as DiscordRefusal, rateLimit } from "../fakes/discord/refusal.ts";
import { Refusal as FeishuRefusal } from "../fakes/feishu/index.ts";
import type { FakePlatform, SendFault } from "../fakes/platform.ts";
import { answeredIn, type Cut, type Send } from "./evidence.ts";
import type { Random } from "./random.ts";

const SEND_FAULT_SHARE = 0.04;
const READ_FAULT_SHARE = 0.01;

const SEND_FAULTS: Record<string, SendFault> = {
  429: { retryAfterSeconds: 1 },
  500: { status: 500 },
  502: { status: 502 },
  "lost answer": "lostAnswer",
  silence: "hang",
};

/** Has a fake ask, at each read of its history, whether to answer with a 429 or a 500. */
const READ_HOOKS = {
  slack(fake, faultOf) {
    fake.onCall = (method) => {
      const status = /^conversations\.(history|replies)$/.test(method) && faultOf();
      return status === 429 ? { retryAfterSeconds: 1 } : status ? { status } : undefined;
    };
  },
  discord(fake, faultOf) {
    fake.rest.onCall = (call) => {
      const status = /^GET .*\/messages$/.test(call) && faultOf();
      return status === 429
        ? rateLimit(1)
        : status
          ? new DiscordRefusal(status, 0, "Server Error")
          : undefined;
    };
  },
  feishu(fake, faultOf) {
    fake.api.onCall = ({ route }) => {
      const status = route === "GET /im/v1/messages" && faultOf();
      const headers = { "x-ogw-ratelimit-reset": 1 };
      if (status === 429) throw new FeishuRefusal(99991400, "frequency limit", { status, headers });
      if (status) throw new FeishuRefusal(1500, "internal error", { status });
    };
  },
};

export class Faults {
  readonly sends: Send[] = [];
  readonly cuts: Cut[] = [];
  /** The tags whose answer Foyer has tried to post. */
  readonly answered = new Set<string>();
  isCalm = true;

  constructor(
    private readonly fakes: FakePlatform[],
    private readonly random: Random,
    private readonly count: (fault: string) => void,
  ) {
    for (const fake of fakes) {
      fake.onSend = ({ chat, markup }) => this.#send(fake, chat, markup);
      READ_HOOKS[fake.type]?.(fake, () => this.#readFault());
      // On WeCom the edit that ends a preview cannot be made again, so it counts as a send.
      if (fake.type === "wecom")
        fake.chats.onEdit = ({ chat, markup }) => this.#record(fake, chat, markup, "posted");
    }
  }

  /** Cuts one platform's connections, and keeps it out of reach for a moment. */
  async dropSocket(): Promise<void> {
    const fake = this.random.pick(this.fakes);
    if (fake.unreachable) return;
    this.count("dropped socket");
    const cut = this.cut(fake.type);
    fake.unreachable = true;
    if (this.random.chance(0.3)) await sleep(this.random.below(300));
    fake.unreachable = false;
    cut.until = performance.now();
  }

  cut(platform?: string): Cut {
    const at = performance.now();
    this.cuts.push({ platform, at, until: at });
    return this.cuts.at(-1);
  }

  #send(fake: FakePlatform, chat: string, markup: string): SendFault | undefined {
    const isHit = !this.isCalm && this.random.chance(SEND_FAULT_SHARE);
    const name = isHit ? this.random.pick(Object.keys(SEND_FAULTS)) : undefined;
    const fault = SEND_FAULTS[name];
    if (fault) this.count(`send: ${name}`);
    this.#record(
      fake,
      chat,
      markup,
      fault === "lostAnswer" ? "postedUnconfirmed" : fault ? "refused" : "posted",
    );
    // WeCom's answers come over its one socket, so that is how it loses one.
    if (fault === "lostAnswer" && fake.type === "wecom") this.cut(fake.type);
    return fault;
  }

  #record({ type: platform }: FakePlatform, chat: string, text: string, fate: Send["fate"]): void {
    this.sends.push({ platform, chat, text, fate, at: performance.now() });
    for (const tag of answeredIn(text)) this.answered.add(tag);
  }

  #readFault(): number | undefined {
    if (this.isCalm || !this.random.chance(READ_FAULT_SHARE)) return undefined;
    const status = this.random.pick([429, 500]);
    this.count(`history: ${status}`);
    return status;
  }
}
