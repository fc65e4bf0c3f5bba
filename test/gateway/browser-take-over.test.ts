import { existsSync, readdirSync, readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { FoyerClient } from "../../desktop-lite/client/client.ts";
import { readToken } from "../../gateway/config/home.ts";
import { GONE_MS } from "../../runtime/capabilities/browser/takeover.ts";
import { startModel } from "../fakes/model/index.ts";
import { PASSWORD, startSite } from "../fakes/site.ts";
import {
  clickAt,
  fillInSignIn,
  keys,
  look,
  open,
  openBrowsing,
  processesIn,
  refOf,
  signIn,
  watch,
} from "../support/browsing.ts";
import { scratchHome } from "../support/home.ts";
import { CLI, launch } from "../support/process.ts";
import { needsProgram } from "../support/sandbox.ts";
import { issue } from "../support/tokens.ts";
import { call, read } from "../support/workshop.ts";

test("a sign-in by take-over outlasts a restart, and is no other audience's", async (context) => {
  const team = await openBrowsing(context);
  const { site, crew, use, inCrew } = team;
  const account = open(`${site.url}/account`);

  const watched = await signIn(team.api, site.url, crew);
  expect(watched.frames[0].toString("hex", 0, 3), "a JPEG").toBe("ffd8ff");
  expect(site.requests).toContain(
    `POST /session ${new URLSearchParams({ user: "Zoë_q7", password: PASSWORD })}`,
  );

  await team.restart();
  site.requests.length = 0;
  expect(await team.api.call("watchBrowser", crew)).toMatchObject({
    open: false,
    url: null,
    driver: "agent",
  });
  await team.api.call("takeOverBrowser", crew);
  expect(await team.api.call("handBackBrowser", crew), "no tab comes back").toMatchObject({
    open: true,
    url: null,
  });
  expect(await inCrew(account)).toContain("42 zorkmids");
  expect(site.requests).toEqual(["GET /account"]);

  expect(await use(account)).toContain(`Sign in <${site.url}/sign-in>`);
  const [chatId] = readdirSync(join(team.home.root, "browser/chats"));
  const cookies = `browser/chats/${chatId}/default/profile/Default/Cookies`;
  expect(existsSync(join(team.home.root, cookies))).toBe(true);
  expect(await inCrew(read(`../../../../../${cookies}`))).toContain("outside this chat's folders");

  const watchedAgain = watch(team.api, crew);
  await expect.poll(() => watchedAgain.state?.open).toBe(true);
  await team.api.call("approveGroup", { address: crew.group, external: true });
  expect(await inCrew(account), "outsiders start afresh").toContain("Sign in <");
  expect(existsSync(join(team.home.root, cookies))).toBe(false);
  expect(watchedAgain.hasEnded).toBe(true);
});

test("after kill -9 no Chromium is left, and the sign-in is", async (context) => {
  needsProgram(context, "chromium");
  const [site, model] = await Promise.all([startSite(), startModel()]);
  model.script = ({ results }) => results[0] ?? { calls: [open(`${site.url}/account`)] };
  const home = scratchHome({
    models: { main: model.settings() },
    web: { privateHosts: [site.host] },
    permissions: [{ allow: "browser.read" }],
  });
  onTestFinished(() => model.close().then(home.remove));
  const profiles = join(home.root, "browser");

  async function start() {
    const foyer = launch(CLI, ["start"], {
      FOYER_HOME: home.root,
      PATH: process.env.PATH,
      MODEL_KEY: "hunter2",
    });
    onTestFinished(async () => void (await foyer.end()));
    const [url] = await foyer.printed(/http:\/\/127\.0\.0\.1:\d+/);
    return { foyer, api: new FoyerClient({ url, token: readToken(home) }) };
  }

  const first = await start();
  await signIn(first.api, site.url);
  const [chromium] = processesIn(profiles);
  expect(readFileSync(`/proc/${chromium}/environ`, "utf8")).not.toContain("hunter2");
  await first.foyer.end("SIGKILL");
  await expect.poll(() => processesIn(profiles)).toEqual([]);

  const second = await start();
  expect((await second.api.call("run", { instruction: "What is my balance?" })).text).toContain(
    "42 zorkmids",
  );
  expect(await second.foyer.end()).toBe(0);
  await expect.poll(() => processesIn(profiles)).toEqual([]);
});

test("a task that asks a person to sign in goes on when they hand the browser back", async (context) => {
  const team = await openBrowsing(context);
  await team.inCrew(call("browser_hand_over", { reason: "Sign in to the wiki" }));
  expect(team.texts(team.group).at(-1)).toMatch(/^Please take the browser over.*Sign in to the wiki$/);

  await team.api.call("takeOverBrowser", team.crew);
  expect(team.model.requests).toHaveLength(1);
  await team.api.call("handBackBrowser", team.crew);
  await expect.poll(() => team.texts(team.group).at(-1)).toBe("Done.");
});

test("what a person types reaches no model, log or table", async (context) => {
  const team = await openBrowsing(context);
  const { site, crew, inCrew } = team;
  site.pages["/sign-in"] += `<button onclick="document.forms[0].password.type = 'text'">Show</button>`;

  await fillInSignIn(team.api, site.url, crew);
  for (const made of [look(), open(site.url), call("browser_screenshot")]) {
    await inCrew(made);
    expect(team.texts(team.group).at(-1)).toContain("Waiting for the browser to be handed back");
  }
  await team.api.call("handBackBrowser", crew);
  const woken = () =>
    team.model.requests.filter(({ question }) => question.includes("The browser is yours again"));
  await expect.poll(woken).toHaveLength(3);
  await team.settled();

  const page = await inCrew(look());
  expect(page.match(/textbox.*: \(hidden\)/g)).toHaveLength(2);
  expect(await inCrew(call("browser_click", { ref: refOf(page, "Show") }))).toContain("(hidden)");
  const retyped = await inCrew(call("browser_type", { ref: refOf(page, "User"), text: "max" }));
  expect(retyped, "its own typing is shown").toMatch(/"User".*: max/);

  const stored = ["foyer.db", "foyer.db-wal"].map((name) => readFileSync(join(team.home.root, name), "utf8"));
  expect(JSON.stringify([team.model.requests, team.log, stored])).not.toMatch(/correct horse|Zoë_q7/);
});

test("a person scrolls, answers a dialog, leaves a pop-up, and has gone after a while", async (context) => {
  const team = await openBrowsing(context);
  const { site, api, clock } = team;
  site.pages["/"] = `<body style="margin: 0; height: 3000px" onscroll="fetch('/scrolled')">
    <button style="height: 50px" onclick="fetch('/named?' + prompt('Name?'))">Ask</button><br>
    <button style="height: 50px" onclick="window.open('/sign-in')">Open</button>`;
  const send = (...events) => api.call("sendBrowserInput", { events });
  const go = (to: string) => api.call("navigateBrowser", { to });

  await expect(send(...keys("a"))).rejects.toMatchObject({ status: 409 });
  const watched = watch(api);
  expect(await api.call("takeOverBrowser", {})).toMatchObject({ driver: "you", width: 1280 });
  for (const to of [
    "file:///nonexistent",
    "chrome://version",
    "javascript:void(0)",
    "view-source:http://127.0.0.1/",
  ])
    await expect(go(to)).rejects.toThrow("Only http and https");
  watched.frames.length = 0;
  await go(site.url);
  await expect.poll(() => watched.frames.length).toBeGreaterThan(0);

  expect((await send(...clickAt(10, 20))).dialog).toEqual({ kind: "prompt", message: "Name?" });
  await api.call("answerBrowserDialog", { accept: true, text: "Olga" });
  await expect.poll(() => site.requests).toContain("GET /named?Olga");

  await send(...keys("Dead", "+"), ...clickAt(10, 80));
  await expect.poll(() => watched.state.url).toBe(`${site.url}/sign-in`);
  expect((await go("back")).url).toBe(`${site.url}/`);
  await send({ type: "wheel", x: 300, y: 300, dx: 0, dy: 500 });
  await expect.poll(() => site.requests).toContain("GET /scrolled");
  await go("reload");
  expect(site.requests.filter((line) => line === "GET /")).toHaveLength(2);

  clock.advance(GONE_MS);
  expect((await api.call("watchBrowser", {})).driver, "they are still watching").toBe("you");
  watched.leave();
  await expect.poll(() => clock.isWaiting(GONE_MS)).toBe(true);
  clock.advance(GONE_MS);
  expect(await api.call("watchBrowser", {})).toMatchObject({ open: true, driver: "agent" });
});

test("a watcher who does not read skips frames", async (context) => {
  const { site, api, gateway, home } = await openBrowsing(context);
  site.pages["/"] = `<canvas id="noise" width="1280" height="800"></canvas><script>
    const picture = new ImageData(1280, 800);
    picture.data.forEach((_, index) => { picture.data[index] = Math.random() * 255 });
    let step = 0;
    setInterval(() => noise.getContext("2d").putImageData(picture, step++ % 50, 0), 30)</script>`;
  await api.call("takeOverBrowser", {});
  await api.call("navigateBrowser", { to: site.url });

  const headers = { authorization: `Bearer ${readToken(home)}`, accept: "text/event-stream" };
  const stalled = await new Promise((resolve) => get(`${gateway.url}/api/v1/browser`, { headers }, resolve));
  const keen = watch(api);
  const keenBytes = () => keen.frames.reduce((sum, frame) => sum + frame.length, 0);
  await expect.poll(keenBytes, { timeout: 50_000 }).toBeGreaterThan(15e6);
  await api.call("handBackBrowser", {});

  let waiting = "";
  for await (const chunk of stalled) {
    waiting += chunk;
    if (waiting.includes('"driver":"agent"', waiting.length - chunk.length - 20)) break;
  }
  expect(waiting.split("event: frame").length).toBeLessThan(keen.frames.length * 0.75);
});

test("the routes are not for a named token, another's direct chat, or one who is denied", async (context) => {
  const team = await openBrowsing(context, { permissions: [{ deny: "browser.act" }] });
  const { api } = await issue(team, ["*"], { who: team.address(team.owner.id) });
  const inputs = {
    watchBrowser: {},
    takeOverBrowser: {},
    handBackBrowser: {},
    navigateBrowser: { to: "back" },
    sendBrowserInput: { events: [] },
    answerBrowserDialog: { accept: true },
  };
  await team.use(look());
  for (const [name, input] of Object.entries(inputs)) {
    await expect(api.call(name, input)).rejects.toThrow("A named token cannot do that");
    const group = team.address(team.platform.direct(team.member));
    await expect(team.api.call(name, { ...input, group })).rejects.toThrow("for them alone");
  }
  await expect(team.api.call("takeOverBrowser", {})).rejects.toThrow("A rule denies you");
});

test.for(["removePerson", "erasePerson"])("%s takes the person's profile", async (name, context) => {
  const team = await openBrowsing(context);
  const profiles = join(team.home.root, "browser/people");
  await team.use(open(team.site.url));
  expect(readdirSync(profiles)).toHaveLength(1);

  await team.api.call(name, { who: team.address(team.member.id) });
  await expect.poll(() => [...readdirSync(profiles), ...processesIn(profiles)]).toEqual([]);
});
