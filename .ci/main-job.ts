// Has an installed `foyer` answer a message and serve its page. The arguments are the folder of its Node, and the command.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { readFile } from "../gateway/config/home.ts";
import { startModel } from "../test/fakes/model/index.ts";
import { startTelegram } from "../test/fakes/telegram/index.ts";
import { scratchHome } from "../test/support/home.ts";

const [nodeFolder, command] = process.argv.slice(2);
const [telegram, model] = await Promise.all([startTelegram(), startModel()]);
const home = scratchHome({
  logLevel: "warn",
  models: { main: model.settings() },
  channels: { telegram: { ...telegram.settings, members: "*" } },
});
const env = { PATH: nodeFolder, HOME: home.root, FOYER_HOME: home.root };
const foyer = spawn(command, ["start"], { env, stdio: ["ignore", "ignore", "inherit"] });
const exited = once(foyer, "exit");

async function mainJob(): Promise<void> {
  const from = telegram.user("Ann");
  telegram.say({ from, text: "hi" });
  while (telegram.messages().at(-1)?.text !== "You said: hi") await sleep(50, undefined, { ref: false });

  const url = readFile(home.url).trim();
  const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())?.[1];
  assert.ok(script, "The companion's page names no script.");
  assert.match((await fetch(new URL(script, url))).headers.get("content-type"), /javascript/);

  const { stdout } = await promisify(execFile)(command, ["doctor", "--json", "--timeout", "30"], { env });
  const database = JSON.parse(stdout).checks.find(({ name }) => name === "database");
  assert.deepEqual(database.findings, []);
  assert.deepEqual([...telegram.violations, ...model.violations], []);
}

try {
  await Promise.race([
    mainJob(),
    exited.then(() => assert.fail("Foyer ended by itself.")),
    sleep(60_000, undefined, { ref: false }).then(() => assert.fail("Foyer did not answer in a minute.")),
  ]);
} finally {
  foyer.kill();
  await Promise.all([exited, telegram.close(), model.close()]);
  home.remove();
}
assert.deepEqual(await exited, [0, null]);
console.log("It answered a message and served its page.");
