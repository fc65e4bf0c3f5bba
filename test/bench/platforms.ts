import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { KINDS } from "../fakes/kinds.ts";
import { startModel } from "../fakes/model/index.ts";
import type { FakePlatform } from "../fakes/platform.ts";
import { scratchHome } from "../support/home.ts";
import { foyer } from "../support/process.ts";

const REST_MS = 12_000;

/** The built Foyer with every platform on: its resident size twelve seconds after one reply on each. */
export async function measureAllPlatforms(): Promise<{ restMiB: number }> {
  const model = await startModel();
  const platforms = await Promise.all(KINDS.map(({ start }) => start()));
  const channels = Object.fromEntries(
    platforms.map(({ type, settings }) => [type, { ...settings, members: "*" }]),
  );
  const home = scratchHome({ models: { main: model.settings() }, channels });
  const running = foyer(home, ["start"]);
  try {
    await running.printed(new RegExp(`(Connected as.*?){${platforms.length}}`, "s"), "stderr");
    await Promise.all(platforms.map(getReply));
    await sleep(REST_MS);
    const kiB = execFileSync("ps", ["-o", "rss=", "-p", String(running.child.pid)], { encoding: "utf8" });
    return { restMiB: Number(kiB) / 1024 };
  } finally {
    await running.end();
    await Promise.all([model, ...platforms].map((fake) => fake.close()));
    home.remove();
  }
}

async function getReply(platform: FakePlatform): Promise<void> {
  const from = platform.user("Ann");
  const reply = platform.next(platform.direct(from));
  platform.say({ from, text: "hi" });
  const { text } = await reply;
  if (text !== "You said: hi") throw new Error(`An unexpected answer on ${platform.type}: ${text}`);
}
