// The model's script: it does what each message says, names the tags in its answer, and fails now and then.
import { setTimeout as sleep } from "node:timers/promises";
import { type ModelRequest, NEVER, type Reply } from "../fakes/model/index.ts";
import { needsApproval, type Request, tagsIn, type Verb } from "./evidence.ts";
import type { Random } from "./random.ts";

/** At the start of a line, so that what is merely recalled or quoted asks nothing. */
const ORDER = /^(?:@\S+ )?Please (\w+) the ledger (m\d+)$/gm;
const MISHAP_SHARE = 0.04;

const MISHAPS: Record<string, () => Reply | Promise<Reply>> = {
  500: () => ({ status: 500, error: "Internal error" }),
  429: () => ({ status: 429, error: "Slow down", retryAfterSeconds: 1 }),
  refusal: () => ({ status: 400, error: "Not today" }),
  "empty answer": () => "",
  "broken stream": () => ({ text: brokenOff() }),
  silence: () => NEVER,
  "broken preview": () => ({ text: slowly(brokenOff()) }),
};

export class ModelScript {
  readonly requests: Request[] = [];
  readonly asked = new Set<string>();
  /** What each person's parked turn was asked. Nobody has two. */
  readonly #parked = new Map<string, string[]>();
  /** A turn gets at most one injected failure, so each can still be answered. */
  readonly #troubled = new Set<string>();

  constructor(
    private readonly random: Random,
    private readonly count: (fault: string) => void,
  ) {}

  readonly script = (request: ModelRequest): Reply | Promise<Reply> => {
    const { system, messages, question, results } = request;
    const texts = messages.flatMap(({ text, calls }) => [
      text,
      JSON.stringify(calls.map(({ input }) => input)),
    ]);
    const shown = [...new Set(tagsIn([system, ...texts].join("\n")))];
    if (system.startsWith("Summarise")) {
      this.requests.push({ asked: [], shown, tellsOfInterruption: false });
      return `They spoke of ${shown.slice(-3).join(" ")}`;
    }

    const [, person] = /, person (\d+)\)\]/.exec(messages.findLast(({ role }) => role === "user").text) ?? [];
    const isResumed = question.startsWith("[Your pending call");
    const orders = Array.from(question.matchAll(ORDER), ([, verb, tag]) => ({ verb: verb as Verb, tag }));
    const asked = isResumed ? (this.#parked.get(person) ?? []) : orders.map(({ tag }) => tag);
    const tellsOfInterruption = /may or may not have taken effect/.test([question, ...results].join());
    this.requests.push({ asked, shown, tellsOfInterruption });
    for (const tag of asked) this.asked.add(tag);
    if (orders.some(needsApproval)) this.#parked.set(person, asked);

    const calls = isResumed ? [] : nextCalls(orders, results.length);
    const answer = `Answer to ${asked.join(" ")}`;
    const isTroubled = !this.#troubled.has(asked[0]) && this.random.chance(MISHAP_SHARE);
    if (!isTroubled) return calls.length > 0 ? { calls } : answer;

    this.#troubled.add(asked[0]);
    const isSlow = calls.length === 0 && this.random.chance(0.3);
    const mishap = isSlow ? "slow answer" : this.random.pick(Object.keys(MISHAPS));
    this.count(`model: ${mishap}`);
    return isSlow ? { text: slowly(["Answer", ` to ${asked.join(" ")}`]) } : MISHAPS[mishap]();
  };
}

/** First all that is free, and then what needs approval. */
function nextCalls(orders: { verb: Verb; tag: string }[], resultCount: number) {
  const having = (wanted: Verb) => orders.filter(({ verb }) => verb === wanted);
  const action = ({ verb, tag }) => ({ name: `action_${verb}`, input: { tag } });
  const free = [
    // Every message of every chat has this word, so a search that reaches too far finds something.
    ...having("search")
      .slice(0, 1)
      .map(() => ({ name: "chat_search", input: { query: "ledger" } })),
    ...having("remember").map(({ tag }) => ({
      name: "memory_save",
      input: { text: `The ledger has ${tag}` },
    })),
    ...having("note").map(action),
  ];
  if (resultCount < free.length) return free;
  return resultCount === free.length ? orders.filter(needsApproval).map(action) : [];
}

function* brokenOff() {
  yield "Let me";
  yield " see";
  throw new Error("The stream breaks off.");
}

/** Slow enough for a live preview. */
async function* slowly(chunks: Iterable<string>) {
  let pauseMs = 1200;
  for (const chunk of chunks) {
    yield chunk;
    await sleep(pauseMs);
    pauseMs = 0;
  }
}
