import { getMaxListeners } from "node:events";
import {
  chmodSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { FEATURES } from "../../gateway/features/index.ts";
import { ServerDates } from "../../gateway/operations/doctor/clock.ts";
import { examine } from "../../gateway/operations/doctor/doctor.ts";
import { spaceFindings } from "../../gateway/operations/doctor/storage.ts";
import { HOUR_MS, systemClock } from "../../runtime/core/clock.ts";
import { openStore } from "../../runtime/core/store/open.ts";
import { MIGRATIONS } from "../../runtime/schema/index.ts";
import { serve } from "../fakes/http.ts";
import { KINDS } from "../fakes/kinds.ts";
import { startModel } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { fakeCli } from "../support/agents.ts";
import { configFileOf, scratchHome } from "../support/home.ts";
import { runFoyer } from "../support/process.ts";
import { needsSandbox } from "../support/sandbox.ts";
import { openTeam } from "../support/team.ts";

function homeWith(config: object) {
  const home = scratchHome(config);
  onTestFinished(home.remove);
  return home;
}

async function started<Fake extends { close(): Promise<void> }>(starting: Promise<Fake>): Promise<Fake> {
  const fake = await starting;
  onTestFinished(() => fake.close());
  return fake;
}

/** What each check says, as one text. */
async function diagnose(home, { PATH = process.env.PATH, signal = AbortSignal.timeout(25_000) } = {}) {
  const { checks } = await examine(configFileOf(home, { PATH }), FEATURES, signal);
  return Object.fromEntries(
    checks.map(({ name, findings }) => [
      name,
      findings.map(({ level, text }) => `${level}: ${text}`).join("\n"),
    ]),
  );
}

function withDatabase(config = {}) {
  const home = homeWith(config);
  const path = join(home.root, "foyer.db");
  openStore(path, systemClock, MIGRATIONS).close();
  return { home, path };
}

async function provider({ aheadMs = 0 } = {}) {
  const model = await started(startModel());
  model.aheadMs = aheadMs;
  return { settings: model.settings() };
}

test("a sound installation passes, and not a byte of its home changes", async (context) => {
  await needsSandbox(context);
  const [telegram, { settings }] = [await started(startTelegram()), await provider()];
  const { home } = withDatabase({
    models: { main: settings, keyed: { ...settings, api: "anthropic" } },
    channels: { telegram: telegram.settings },
    agents: { "claude-code": { command: fakeCli().program, model: "keyed" } },
  });
  const contents = () =>
    readdirSync(home.root).map((name) => [name, readFileSync(join(home.root, name)).toString("base64")]);
  const before = contents();

  const said = await diagnose(home);
  const sound = [
    "configuration",
    "channel telegram",
    "model main",
    "agent claude-code",
    "sandbox",
    "database",
  ];
  expect(said).toMatchObject(Object.fromEntries(sound.map((name) => [name, ""])));
  expect(said.gateway).toMatch(/^warning: Foyer is not running/);
  expect(said.clock, "a service on this machine proves nothing").toMatch(/^unchecked/);
  expect(said).not.toHaveProperty("browser");
  expect(contents()).toEqual(before);
});

test("every platform's bad credentials are named, without the secrets", async () => {
  const fakes = await Promise.all(KINDS.map(({ start }) => started(start())));
  const channels = Object.fromEntries(fakes.map(({ type, badSettings }) => [type, badSettings]));
  const said = await diagnose(homeWith({ channels }));
  for (const { type } of fakes) expect(said[`channel ${type}`]).toMatch(/^failed: .*(token|secret|scan)/i);
  expect(JSON.stringify(said)).not.toContain(channels.telegram.token);
  expect(said.configuration).toMatch(/^failed: No model.*foyer setup/);
});

test("a running gateway speaks for its channels, and no platform is signed in to again", async () => {
  const team = await openTeam(startSlack);
  const signIns = () => team.platform.calls.filter(({ method }) => method === "auth.test").length;
  const before = signIns();
  expect(await diagnose(team.home)).toMatchObject({ gateway: "", "channel slack": "", database: "" });

  writeFileSync(team.home.token, "another");
  expect(await diagnose(team.home)).toMatchObject({
    gateway: expect.stringMatching(/^failed: .*refuses the token/),
    "channel slack": expect.stringMatching(/^unchecked/),
  });
  expect([before, signIns()]).toEqual([1, 1]);
});

test("a running gateway's dead channel and stuck queue are failures", async () => {
  const team = await openTeam(startTelegram);
  team.gateway.runtime.repos.turns.removeAllListeners("queued");
  await team.tell({ from: team.member, text: "hi" });
  team.platform.revoke();
  await team.clock.hurry(() => team.gateway.status().channels[0].state === "stopped");
  team.clock.advance(HOUR_MS);
  expect(await diagnose(team.home)).toMatchObject({
    gateway: expect.stringMatching(/^failed: .*turns stuck.*Restart/),
    "channel telegram": expect.stringMatching(/^failed: .*token/),
  });
});

test("a model passes only if it comes through a conversation with Foyer's own instructions and tools", async () => {
  const [sound, strict, deaf] = await Promise.all([1, 2, 3].map(() => started(startModel())));
  const router = await started(startModel("openrouter"));
  const usual = strict.script;
  strict.script = (request) =>
    request.question.startsWith("Thank") ? { status: 400, error: "No follow-ups" } : usual(request);
  deaf.script = () => "OK";
  const home = homeWith({
    models: {
      a: { ...sound.settings(), apiKey: "a-revoked-key" },
      b: sound.settings(),
      c: { ...router.settings(), model: "anthropic/claude-sonnet-5-5" },
      d: strict.settings(),
      e: deaf.settings(),
    },
  });
  mkdirSync(join(home.root, "workspaces/default"), { recursive: true });
  writeFileSync(join(home.root, "workspaces/default/AGENTS.md"), "Speak like a pirate.");

  expect(await diagnose(home)).toMatchObject({
    "model a": expect.stringMatching(/^failed: .*refused the API key.*models\.a\.apiKey/),
    "model b": "",
    "model c": expect.stringMatching(
      /^failed: .*not found.*nearest that it lists: anthropic\/claude-sonnet-5\.5, vendor\/text-only\.$/,
    ),
    "model d": expect.stringMatching(/^failed: .*No follow-ups/),
    "model e": expect.stringMatching(/^warning: .*did not call the tool/),
  });
  expect(sound.requests).toHaveLength(3);
  expect(sound.requests[0].system).toMatch(/^You are Foyer.*Speak like a pirate\.$/s);
  expect(sound.requests[0].tools).toEqual(expect.arrayContaining(["file_write", "tool_search", "tool_call"]));
  for (const { requests } of [sound, deaf])
    expect(requests.at(-1).messages.map(({ role }) => role)).toEqual([
      "user",
      "assistant",
      "tool",
      "assistant",
      "user",
    ]);
});

test("the clock is held against a configured service's", async () => {
  const { settings } = await provider({ aheadMs: HOUR_MS + 5000 });
  expect((await diagnose(homeWith({ models: { main: settings } }))).clock).toMatch(
    /^failed: This machine is 60 minutes behind the provider of "main".*timedatectl/,
  );

  const dates = new ServerDates();
  const check = dates.check(new Promise(() => {}));
  dates.note("Slack", {
    url: "https://slack.example/",
    headers: new Headers({ date: new Date().toUTCString() }),
  });
  expect(await check.run(), "one that agrees is enough").toEqual([]);
});

test("missing and outdated programs come with their remedies", async () => {
  const home = homeWith({
    agents: {
      codex: { command: fakeCli("outdated").program },
      "claude-code": { command: fakeCli().program },
    },
    permissions: [{ allow: "shell.run" }, { allow: "browser.read", resource: "example.com" }],
    browser: { command: "no-such-browser" },
  });
  expect(await diagnose(home, { PATH: "" })).toMatchObject({
    "agent codex": expect.stringMatching(/^failed: .*older.*npm install/),
    "agent claude-code": expect.stringMatching(/^failed: .*not signed in.*foyer setup/),
    sandbox: expect.stringMatching(/^failed: .*install bubblewrap/),
    browser: expect.stringMatching(/^failed: .*browser\.command/),
  });
  expect(readdirSync(home.root)).toEqual(["foyer.yaml"]);
});

test("a damaged database, and one from a newer release, are found even when the configuration is broken", async () => {
  const { home, path } = withDatabase({ modles: {} });
  const db = new Sqlite(path);
  db.pragma("user_version = 9999");
  db.close();
  expect(await diagnose(home)).toMatchObject({
    configuration: expect.stringMatching(/^failed: .*foyer\.yaml:\d+: modles.*"models"/),
    database: expect.stringMatching(/^failed: .*newer Foyer/),
  });

  const other = withDatabase();
  const file = openSync(other.path, "r+");
  writeSync(file, Buffer.alloc(4096, 7), 0, 4096, statSync(other.path).size - 4096);
  closeSync(file);
  expect((await diagnose(other.home)).database).toMatch(/^failed: .*is damaged.*foyer repair/);
});

test("a restore that was cut short is a failure, with or without a database", async () => {
  for (const home of [withDatabase().home, homeWith({})]) {
    writeFileSync(join(home.root, "foyer.db.restoring"), "");
    expect((await diagnose(home)).database).toMatch(/^failed: .*cut short.*foyer restore/);
  }
});

test("any number of checks wait for the deadline without a warning of a leak", async () => {
  const signal = AbortSignal.timeout(25_000);
  await diagnose(homeWith({ modles: {} }), { signal });
  expect(getMaxListeners(signal)).toBe(Number.POSITIVE_INFINITY);
});

test("what has not ended by the deadline is said to be unchecked", async () => {
  const deadline = new AbortController();
  const { url } = await started(serve(() => deadline.abort()));
  const said = await diagnose(homeWith({ models: { main: { baseUrl: url, model: "m" } } }), deadline);
  expect(said["model main"]).toMatch(/^unchecked: There was no answer in time.*--timeout/);
  expect((await diagnose(withDatabase().home, deadline)).database).toMatch(
    /^unchecked: .*not read to the end/,
  );
});

test("a disk needs room for two more copies of the database", () => {
  const levels = [
    [2e9, 1e6],
    [2e9, 2e9],
    [5e8, 0],
    [5e7, 0],
  ].map(([free, size]) => spaceFindings(free, size)[0]?.level);
  expect(levels).toEqual([undefined, "warning", "warning", "failed"]);
});

test("risky settings are warned of, and narrow ones are not", async () => {
  const { settings } = await started(startTelegram());
  const channels = { telegram: { ...settings, members: "*" } };
  const home = homeWith({
    channels,
    server: { host: "::" },
    shell: { sandbox: false },
    browser: { sandbox: false },
    permissions: [{ allow: "web.*" }],
  });
  chmodSync(home.root, 0o755);
  const risks = /chmod 700|server\.host|shell\.sandbox|browser\.sandbox|budgets\.total|allow: web\.\S/g;
  expect((await diagnose(home)).settings.match(risks)).toHaveLength(6);

  const permissions = [{ allow: "web.fetch", resource: "*.wikipedia.org" }, { deny: "shell.network" }];
  const narrow = homeWith({
    channels,
    permissions,
    server: { host: "::1" },
    budgets: { total: { usdPerDay: 5 } },
  });
  expect((await diagnose(narrow)).settings).not.toMatch(risks);
});

test("the command fails only on a failure, in words or as JSON", async () => {
  const { settings } = await provider();
  const { home } = withDatabase({ models: { main: settings } });
  // If the doctor waited for its default deadline, this test would run out of time.
  const doctor = (...flags: string[]) => runFoyer(home, ["doctor", ...flags]);
  expect(await doctor()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^gateway: warning\n {2}Foyer is not running.*\nFine: .*model main.*database\.\n$/s,
    ),
  });

  home.configure({ models: { main: { ...settings, apiKey: "a-revoked-key" } } });
  const { code, stdout } = await doctor("--json");
  expect([code, JSON.parse(stdout).ok]).toEqual([1, false]);
  expect(await runFoyer(home, ["doctor", "--timeout", "soon"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--timeout takes seconds"),
  });
  expect((await runFoyer({ root: join(home.root, "none") }, ["doctor"])).stdout).toContain("There is no");
});
