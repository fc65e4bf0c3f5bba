// The built `foyer` command, as a user runs it.

import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../fakes/model/index.ts";
import { startSearch } from "../fakes/search.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { configFileOf, scratchHome } from "../support/home.ts";
import { foyer, runFoyer } from "../support/process.ts";
import { openTeam } from "../support/team.ts";

async function prepare() {
  const [model, telegram, slack] = await Promise.all([startModel(), startTelegram(), startSlack()]);
  const home = scratchHome({});
  onTestFinished(async () => {
    await Promise.all([model, telegram, slack].map((fake) => fake.close()));
    home.remove();
  });
  const modelFlags = (apiKey = model.apiKey) => [
    "--base-url",
    model.settings().baseUrl,
    "--model",
    "fake-model",
    "--api-key",
    apiKey,
  ];
  const telegramFlags = ({ token, apiUrl } = telegram.settings) => [
    "--telegram-token",
    token,
    "--telegram-api-url",
    apiUrl,
  ];
  const slackFlags = ({ botToken, appToken, apiUrl } = slack.settings) => [
    "--slack-bot-token",
    botToken,
    "--slack-app-token",
    appToken,
    "--slack-api-url",
    apiUrl,
  ];
  return { model, telegram, slack, home, modelFlags, telegramFlags, slackFlags };
}

function start(home) {
  const running = foyer(home, ["start"]);
  onTestFinished(() => running.end("SIGKILL").then(() => {}));
  return running;
}

test("from nothing to a first reply, with Foyer running all the while", async () => {
  const { model, telegram, home, modelFlags, telegramFlags } = await prepare();
  const running = start(home);
  await running.printed(/foyer chat\n/);
  expect(running.stdout.split("\n")).toEqual([
    expect.stringContaining("running at"),
    expect.stringContaining("/#/sign-in/"),
    expect.stringContaining("foyer open"),
    expect.stringContaining("foyer setup"),
    expect.stringContaining("foyer chat"),
    "",
  ]);
  expect(running.stderr).toBe("");

  expect(await runFoyer(home, ["chat", "hi"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^No model is set up yet.*foyer setup.*\n$/),
  });
  const setup = await runFoyer(home, ["setup", ...modelFlags(` ${model.apiKey}\r`), ...telegramFlags()]);
  expect(setup).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /fake-model answers.*Telegram knows the bot as @.*takes the change at once/s,
    ),
  });

  const [claim] = await running.printed(/!claim \w+/);
  const olga = telegram.user("Olga");
  const replies = () => telegram.messages().map((message) => message.text);
  telegram.say({ from: olga, text: claim });
  telegram.say({ from: olga, text: "hello" });
  await expect.poll(replies).toEqual([expect.stringContaining("You are now an owner"), "You said: hello"]);

  expect(await running.end()).toBe(0);
  const visible = readFileSync(home.config, "utf8") + running.stdout + running.stderr + setup.stdout;
  for (const secret of [model.apiKey, telegram.settings.token]) expect(visible).not.toContain(secret);
  for (const line of running.stderr.trim().split("\n"))
    expect(JSON.parse(line)).toMatchObject({ level: "info" });
  expect(await runFoyer(home, ["status"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Foyer is not running.*foyer start.*\n$/),
  });
});

test("a new home is private", async () => {
  const parent = scratchHome();
  onTestFinished(parent.remove);
  const root = join(parent.root, "new");
  await runFoyer({ root }, [
    "setup",
    "--no-check",
    "--preset",
    "deepseek",
    "--model",
    "m",
    "--api-key",
    "sk-123",
  ]);

  const modes = ["", "token", ".env"].map((name) => statSync(join(root, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600]);
});

test("setup says what is wrong with each credential, and saves nothing", async () => {
  const { telegram, slack, home, modelFlags, telegramFlags, slackFlags } = await prepare();
  const before = readFileSync(home.config, "utf8");
  const flags = [
    ...modelFlags("sk-wrong-key"),
    ...telegramFlags(telegram.badSettings),
    ...slackFlags(slack.badSettings),
  ];
  const { code, stderr } = await runFoyer(home, ["setup", ...flags]);

  expect(code).toBe(1);
  expect(stderr).toMatch(/^Nothing was saved\..*refused the API key.*BotFather.*Slack.*\n$/);
  expect(stderr).not.toContain("sk-wrong-key");
  expect(readFileSync(home.config, "utf8")).toBe(before);
});

test("setup keeps comments, long ids and other secrets, and never sends one provider's key to the next", async () => {
  const { slack, home, modelFlags, slackFlags } = await prepare();
  writeFileSync(
    home.config,
    "# Ours.\nchannels:\n  telegram:\n    token: abc # spare\n    owners: [90071992547409931]\n",
  );
  writeFileSync(home.env, "# Keys.\nOTHER=kept\n");
  const flags = [
    ...modelFlags(),
    ...slackFlags(),
    "--slack-owners",
    "u1,u2",
    "--channel-id",
    "work",
    "--json",
  ];

  const { stdout } = await runFoyer(home, ["setup", ...flags]);
  expect(JSON.parse(stdout).checked).toMatchObject([{ id: "main" }, { id: "work", warnings: [] }]);
  expect(readFileSync(home.config, "utf8")).toMatch(
    /^# Ours\..*abc # spare.*\[90071992547409931\].*botToken: \$\{WORK_BOT_TOKEN\}/s,
  );
  expect(readFileSync(home.env, "utf8")).toMatch(/^# Keys\.\nOTHER=kept\n/);
  expect(configFileOf(home, {}).load().channels[1]).toMatchObject({
    id: "work",
    type: "slack",
    settings: slack.settings,
  });
  expect(configFileOf(home, {}).load().roster.accounts.get("work:U2")).toBe("owner");

  await runFoyer(home, ["setup", "--no-check", "--preset", "ollama", "--model", "small"]);
  expect(configFileOf(home, {}).load().models).toMatchObject([
    { baseUrl: "http://localhost:11434/v1", apiKey: undefined },
  ]);
});

test("setup hands over the Slack manifest, and without a terminal points to its flags", async () => {
  const { home } = await prepare();
  expect(
    JSON.parse((await runFoyer(home, ["setup", "--handout", "slack"])).stdout).settings.socket_mode_enabled,
  ).toBe(true);
  expect(await runFoyer(home, ["setup"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--help"),
  });
});

test("start refuses a wrong configuration, and a port that is taken, in one line each", async () => {
  const { model, home } = await prepare();
  home.configure({ timzone: "UTC" });
  expect(await runFoyer(home, ["start"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^\S+foyer\.yaml:3: timzone: .*"timezone"\?\n$/),
  });

  home.configure({ server: { port: new URL(model.settings().baseUrl).port } });
  expect(await runFoyer(home, ["start"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Foyer cannot listen.*EADDRINUSE.*server\.port.*\n$/),
  });
});

test("chat takes a line at a time, attaches files, and lets no answer drive the terminal", async () => {
  const team = await openTeam(startTelegram);
  team.model.script = ({ messages }) => `\u001b[2JMessage ${messages.length}`;
  const notes = join(team.home.root, "notes.txt");
  writeFileSync(notes, "buy milk");

  const { stdout } = await runFoyer(team.home, ["chat", "--file", notes], "one\n\ntwo\n/stop\n");
  expect(stdout).toBe("[2JMessage 1\n[2JMessage 3\nNothing is running here.\n");
  expect(team.model.requests.map(({ question }) => question.includes("buy milk"))).toEqual([true, false]);
});

test("status, people and chats show who is waiting, and let them in and out", async () => {
  const team = await openTeam(startTelegram, { group: null });
  const run = async (...args: string[]) => (await runFoyer(team.home, args)).stdout;
  await team.ask({ from: team.owner, text: "/new" });
  await team.ask({ from: team.guest, text: "hi" });
  await team.ask({ from: team.guest, chat: team.group, mention: true, text: "hi" });
  const [person, group] = JSON.parse(await run("status", "--json")).requests;
  expect(await run("status")).toMatch(
    new RegExp(`telegram +connected as @.*${person.code} +person.*Gus.*${group.code} +group.*Crew`, "s"),
  );

  expect(await run("people", "admit", person.code.toLowerCase())).toMatch(/member +Gus/);
  expect(await run("chats", "approve", group.code, "--mode", "listen")).toMatch(/listen +internal +Crew/);
  await run("chats", "post", team.address(team.group), "Hello", "all");
  await expect.poll(() => team.texts(team.group).at(-1)).toBe("Hello all");

  await run("people", "remove", person.address);
  await run("chats", "remove", group.address);
  expect(await run("people")).not.toContain("Gus");
  expect(JSON.parse(await run("chats", "--json"))).toMatchObject([{ title: "Crew", mode: null }]);
  expect(await runFoyer(team.home, ["people", "admit", "NOSUCH"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^No request has that code.*\n$/),
  });
});

test("setup writes the starter rules visibly and once, and checks a search provider", async () => {
  const { home } = await prepare();
  const search = await startSearch();
  onTestFinished(search.close);
  const flags = ["setup", "--starter-rules", "--search", "tavily", "--search-url", search.url];
  await runFoyer(home, flags);

  expect((await runFoyer(home, flags)).stdout).toContain("Searching with tavily works");
  expect(search.queries).toMatchObject([{ keyless: true }, { keyless: true }]);
  expect(readFileSync(home.config, "utf8")).toContain(
    "  - {allow: files.write, resource: ./*, who: member}\n",
  );
  expect(
    configFileOf(home, {})
      .load()
      .rules.map(({ scope }) => scope),
  ).toEqual(["web.search", "web.open", "files.write", "schedules.write", "shell.run"]);
});

test("an approval is seen and decided from the terminal, and leaves a rule and an audit trail", async () => {
  const team = await openTeam(startTelegram);
  const run = async (...args: string[]) => (await runFoyer(team.home, args)).stdout;
  const calls = [{ name: "file_write", input: { path: "shared/a.md", content: "hello" } }];
  team.model.script = ({ question }) => (question === "go" ? { calls } : "Written.");

  const chat = foyer(team.home, ["chat", "--wait", "go"]);
  const [, id] = await chat.printed(/\| \+hello\nSend \/approve (\w+)/);
  expect(await run("approvals")).toMatch(
    new RegExp(`^${id} .*files\\.write on shared/a\\.md.*\\| \\+hello\n$`, "s"),
  );
  await run("approvals", "approve", id, "--for", "members");
  expect([await chat.exited, chat.stdout.endsWith("Written.\n")]).toEqual([0, true]);

  expect(await run("rules")).toMatch(
    /\n1 +allow +files\.write +shared\/a\.md +member +anywhere +local:owner/,
  );
  await run("rules", "revoke", "1");
  expect(await run("rules", "--json")).toBe("[]\n");
  const lines = (await run("audit", "--jsonl", "--scope", "files.*")).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).decision)).toEqual(["asked", "approved", "allowed"]);
});
