import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readToken } from "../../gateway/config/home.ts";
import { exportOf } from "../../gateway/operations/backup/export.ts";
import { signedIn } from "../support/devices.ts";
import { configFileOf } from "../support/home.ts";
import { storeOf } from "../support/privacy.ts";
import { runFoyer } from "../support/process.ts";
import { openTracker } from "../support/signing-in.ts";
import { issue } from "../support/tokens.ts";
import { openWorkshop } from "../support/workshop.ts";

const textOf = (team) => [...exportOf(configFileOf(team.home, {}))].join("");

test("an unchanged home gives the same bytes, running or stopped, printed or saved", async () => {
  const team = await openWorkshop();
  await team.ask({ from: team.member, text: '!remember plums "and" 李子' });
  await team.ask({ from: team.member, text: "line one\nline two" });
  const printed = (await runFoyer(team.home, ["export"])).stdout;
  await team.gateway.runtime.recall.index.catchUp();
  await team.restart();
  await team.stop();
  const file = join(team.home.root, "state.json");
  await runFoyer(team.home, ["export", file]);
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual([printed, 0o600]);
  expect((await runFoyer(team.home, ["export", file])).stderr).toContain("--force");

  const state = JSON.parse(printed, (_, value) => {
    if (value?.constructor === Object) expect(Object.keys(value)).toEqual(Object.keys(value).sort());
    return value;
  });
  expect(state.tables.messages).toMatchObject([
    { author: "Max", text: "line one\nline two" },
    { author: null },
  ]);
  expect(state.files).toMatchObject([{ text: expect.stringContaining('plums "and" 李子') }]);
  expect(Object.keys(state.tables).filter((name) => /index|vector/.test(name))).toEqual([]);
});

test("no secret and no hash of one is in it, not even one that was pasted into a chat", async () => {
  const team = await openTracker();
  await team.connect(team.owner, "olga");
  await signedIn(team);
  const { secret } = await issue(team, ["memory.read"]);
  const secrets = [readToken(team.home), team.model.apiKey, team.platform.settings.token];
  await team.ask({ from: team.owner, text: `Is it ${secrets.join(" or ")}?` });

  const text = textOf(team);
  const hash = createHash("sha256").update(secret).digest("hex");
  expect([...secrets, secret, hash, '"Buffer"'].filter((word) => text.includes(word))).toEqual([]);
  expect(text).toContain("Is it [secret] or [secret] or [secret]?");
  const { tokens, devices, integration_accounts } = JSON.parse(text).tables;
  expect([tokens[0].name, devices[0].label]).toEqual(["laptop", "Laptop"]);
  expect(Object.keys(integration_accounts[0])).toEqual(["address", "id", "person_id", "server", "tools"]);
});

test("it comes in small pieces of one instant, and finds a table that is new", async () => {
  const team = await openWorkshop();
  const store = storeOf(team);
  const add = (count: number) =>
    store.write(() => {
      store.run("CREATE TABLE IF NOT EXISTS zebras (name TEXT, api_token TEXT)");
      for (let row = 0; row < count; row++) store.run("INSERT INTO zebras VALUES (?, 'x')", "z".repeat(100));
    });
  await add(5000);
  const pieces = exportOf(configFileOf(team.home, {}));
  const first = pieces.next().value;
  await add(1);
  store.emptyLog();

  const rest = [...pieces];
  const { zebras } = JSON.parse(first + rest.join("")).tables;
  expect([zebras.length, zebras[0]]).toEqual([5000, { name: "z".repeat(100) }]);
  expect(Math.max(...rest.map(({ length }) => length))).toBeLessThan(70_000);
});
