import { startModel } from "../fakes/model/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { scratchHome } from "../support/home.ts";
import { mcp, program, search, UNRULY } from "../support/integrations.ts";
import { foyer } from "../support/process.ts";
import { median } from "./median.ts";

const SERVERS = 5;
const FILLERS = 86;
const STARTS = 9;
const CALLS = 50;

async function setUp(servers: number) {
  const [telegram, model] = await Promise.all([startTelegram({ rateLimits: false }), startModel()]);
  const entries = Array.from({ length: servers }, (_, index) => [
    `server${index}`,
    program(UNRULY, String(FILLERS)),
  ]);
  const home = scratchHome({
    models: { main: model.settings() },
    channels: { telegram: { ...telegram.settings, members: "*", pacing: false } },
    mcp: Object.fromEntries(entries),
    permissions: [{ allow: "mcp.*" }],
  });
  const calls = { search: search("filler 42"), call: mcp("server0__filler_42") };
  model.script = ({ question, results }) =>
    results[0] ?? (calls[question] ? { calls: [calls[question]] } : "Hello.");
  let people = 0;

  /** From a newcomer's message to the reply. */
  async function time(text: string, expected: RegExp): Promise<number> {
    const from = telegram.user(`Person ${++people}`);
    const reply = telegram.next(telegram.direct(from));
    const sentAt = performance.now();
    telegram.say({ from, text });
    const answer = (await reply).text;
    if (!expected.test(answer)) throw new Error(`An unexpected answer: ${answer}`);
    return performance.now() - sentAt;
  }

  async function running<T>(work: () => Promise<T>): Promise<T> {
    const process = foyer(home, ["start"]);
    return work().finally(() => process.end());
  }

  const close = () => Promise.all([telegram.close(), model.close()]).then(home.remove);
  return { home, model, time, running, close };
}

/** The real process with five servers of a hundred tools each, all listed and stored, beside the same with none. */
export async function measureIntegrations() {
  const [bare, loaded] = await Promise.all([setUp(0), setUp(SERVERS)]);
  try {
    await bare.running(() => bare.time("hi", /^Hello/));
    const { tools, searchMs, callMs } = await loaded.running(async () => {
      const repeat = async (text: string, expected: RegExp): Promise<number> => {
        const times = [];
        for (let count = 0; count < CALLS; count++) times.push(await loaded.time(text, expected));
        return median(times);
      };
      const searchMs = await repeat("search", /filler_42/);
      const listing = foyer(loaded.home, ["integrations", "--json"]);
      await listing.exited;
      const tools = JSON.parse(listing.stdout).reduce((sum, server) => sum + server.tools, 0);
      return { tools, searchMs, callMs: await repeat("call", /^42$/) };
    });

    const starts = new Map([bare, loaded].map((bench) => [bench, [] as number[]]));
    for (let round = 0; round < STARTS; round++) {
      for (const [bench, times] of starts) times.push(await bench.running(() => bench.time("hi", /^Hello/)));
    }
    const [without, withTools] = [...starts].map(([bench, times]) => ({
      startMs: median(times),
      requestBytes: Buffer.byteLength(bench.model.requests.at(-1).raw),
    }));
    /** `searchMs` and `callMs` are whole turns of two model steps. */
    return { tools, without, withTools, searchMs, callMs };
  } finally {
    await Promise.all([bare.close(), loaded.close()]);
  }
}
