import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, type TestContext } from "vitest";
import { PASSWORD, startSite } from "../fakes/site.ts";
import { needsProgram } from "./sandbox.ts";
import { call, openWorkshop } from "./workshop.ts";

export const open = (url: string) => call("browser_open", { url });
export const look = (input = {}) => call("browser_read", input);

/** A workshop with two sites, both in `privateHosts`, where the browser may do anything unless `config` differs. */
export async function openBrowsing(context: TestContext, config = {}) {
  needsProgram(context, "chromium");
  const [site, other] = await Promise.all([startSite(), startSite("localhost")]);
  const team = await openWorkshop({
    web: { privateHosts: [site.host, other.host] },
    permissions: [{ allow: "browser.*" }],
    ...config,
  });

  return Object.assign(team, {
    site,
    other,
    /** One call in Max's direct chat. */
    use: async (made: object) => (await team.work({ from: team.member }, made))[0],
    /** One call in the group, whose browser the routes reach with `crew`. */
    inCrew: async (made: object) => (await team.work({ from: team.member, ...team.inGroup }, made))[0],
    crew: { group: team.address(team.group) },
  });
}

/** The ref on the snapshot's line that has this text. */
export function refOf(snapshot: string, text: string): string {
  const ref = /\[ref=(\w+)\]/.exec(snapshot.split("\n").find((line) => line.includes(text)) ?? "")?.[1];
  expect(ref, `${text} in ${snapshot}`).toBeDefined();
  return ref;
}

export const clickAt = (x: number, y: number) => ["down", "up"].map((type) => ({ type, x, y }));
export const keys = (...names: string[]) => names.map((key) => ({ type: "key", key }));

/** Takes the browser over, and fills the site's form in as a person would. */
export async function fillInSignIn(api, url: string, whose = {}) {
  await api.call("takeOverBrowser", whose);
  const watched = watch(api, whose);
  await api.call("navigateBrowser", { ...whose, to: `${url}/sign-in` });
  await expect.poll(() => watched.frames.length).toBeGreaterThan(0);
  const events = [
    ...clickAt(50, 20),
    ...keys(..."Zoë_q7x", "Backspace", "Tab"),
    { type: "text", text: PASSWORD },
  ];
  await api.call("sendBrowserInput", { ...whose, events });
  return watched;
}

export async function signIn(api, url: string, whose = {}) {
  const watched = await fillInSignIn(api, url, whose);
  await api.call("sendBrowserInput", { ...whose, events: keys("Enter") });
  await expect.poll(() => watched.state.url).toBe(`${url}/account`);
  await api.call("handBackBrowser", whose);
  return watched;
}

/** Follows the stream until `leave`, or until Foyer ends it. */
export function watch(api, whose = {}) {
  const leaving = new AbortController();
  const watched = { state: undefined, frames: [] as Buffer[], hasEnded: false, leave: () => leaving.abort() };
  void (async () => {
    for await (const event of api.stream("watchBrowser", whose, leaving.signal)) {
      if (event.type === "state") watched.state = event.state;
      if (event.type === "frame") watched.frames.push(Buffer.from(event.data, "base64"));
    }
  })()
    .catch(() => {})
    .finally(() => {
      watched.hasEnded = true;
    });
  onTestFinished(watched.leave);
  return watched;
}

/** The processes whose command line names this folder. */
export function processesIn(folder: string): string[] {
  return readdirSync("/proc").filter((id) => {
    try {
      return /^\d+$/.test(id) && readFileSync(`/proc/${id}/cmdline`, "utf8").includes(folder);
    } catch {
      return false;
    }
  });
}
