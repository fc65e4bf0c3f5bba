import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { LiveConfig } from "../../gateway/config/live.ts";
import { putServer } from "../../gateway/features/integrations/server-edits.ts";
import { Secrets } from "../../gateway/secrets.ts";
import { CATALOGUE, NEEDS, stepsFor } from "../../runtime/capabilities/integrations/catalogue.ts";
import { answerIn, newState } from "../../runtime/capabilities/integrations/oauth/address.ts";
import { signInEndpoint } from "../../runtime/capabilities/integrations/settings.ts";
import { systemClock } from "../../runtime/core/clock.ts";
import { configFileOf, scratchHome } from "../support/home.ts";

function homeWith(yaml: string) {
  const home = scratchHome();
  onTestFinished(home.remove);
  writeFileSync(home.config, yaml);
  return home;
}

test.each([
  ["mcp: {a: {}}", "needs either"],
  ["mcp: {a: {command: npx -y server}}", "must be a list"],
  ["mcp: {a: {command: [npx], args: [server]}}", "is not a setting here"],
  ["mcp: {a: {command: [x], personal: true}}", "goes only with `url`"],
  ["mcp: {a.b: {command: [x]}}", "must start with a letter"],
  ["mcp: {a: {url: 'https://me:pw@a.example/mcp'}}", "takes no password"],
  ["mcp: {a: {url: 'https://a.example', oauth: {params: {state: x}}}}", "is set by Foyer"],
  ["mcp: {a: {url: 'https://a.example', oauth: false}}", "must be true"],
  ["mcp: {a: {url: 'https://a.example', personal: true, headers: {X-Api-Key: k}}}", "everyone would share"],
  ["server: {publicUrl: 'http://nas.local:8080'}", "must be an https address"],
  ["permissions: [{deny: mcp.linear}]", '"mcp.linear.*" means all'],
])("%s is refused with its remedy", (yaml, remedy) => {
  expect(() => configFileOf(homeWith(yaml), {}).load()).toThrow(remedy);
});

test("a server's credentials are secrets, and its folders, address and client id are not", () => {
  const variables = {
    DIR: "/srv/notes",
    DB: "postgres://me:pw@db/app",
    URL: "https://a.example/mcp",
    ID: "public-client",
  };
  const [DIR, DB, URL, ID] = Object.keys(variables).map((name) => `\${${name}}`);
  const home = homeWith(`mcp:
    notes: {command: [x, ${DIR}, ${DB}], env: {NOTES_TOKEN: in-the-env, MODE: read-only}, plain: [MODE]}
    hosted: {url: ${URL}, oauth: {clientId: ${ID}, clientSecret: of-the-app}}
    keyed: {url: "https://b.example/mcp?key=in-the-query&region=eu-central", headers: {Authorization: Bearer in-a-header}}`);
  expect([...configFileOf(home, variables).load().secrets].sort()).toEqual([
    "in-a-header",
    "in-the-env",
    "in-the-query",
    "of-the-app",
    variables.DB,
  ]);
});

test("rotating tokens are hidden while they are recent, and do not pile up", () => {
  const secrets = new Secrets();
  for (let hour = 0; hour < 100; hour++) secrets.rotate("tracker", [`access-${hour}-token`]);
  expect(secrets.redact("access-99-token access-98-token access-0-token")).toBe(
    "[secret] [secret] access-0-token",
  );
});

test("every service of the catalogue makes a valid entry that needs what the catalogue says", () => {
  expect(new Set(CATALOGUE.map(({ id }) => id)).size).toBe(CATALOGUE.length);
  expect(CATALOGUE.length).toBeGreaterThanOrEqual(60);
  expect(CATALOGUE.map(({ id }) => id)).toEqual(
    expect.arrayContaining(["gmail", "notion", "slack", "github", "linear"]),
  );

  const home = homeWith("");
  for (const service of CATALOGUE) {
    const { id, needs, url } = service;
    const token = service.token?.address ? `${url}?key=sesame` : "sesame";
    writeFileSync(home.config, "# Mine.\nversion: 1\n");
    const config = new LiveConfig(configFileOf(home, {}), systemClock);
    putServer(
      config,
      id,
      { token: { token }, own_app: { clientId: "app", clientSecret: "sesame" } }[needs] ?? {},
    );

    const [server] = config.current.mcp;
    expect(NEEDS, id).toContain(needs);
    expect(server.reach, id).toMatchObject({
      url: expect.stringMatching(/^https:/),
      hasToken: needs === "token",
    });
    expect(signInEndpoint(server)?.oauth !== undefined, id).toBe(needs === "own_app" || needs === "sign_in");
    expect(readFileSync(home.config, "utf8"), id).toMatch(/^# Mine\.(?![\s\S]*sesame)/);
    expect(stepsFor(service, "").join(), id).toContain(`foyer connect ${id}`);
  }
});

test.each([
  (address) => address,
  (address) => `it says ${address}.`,
  (address) => `\`${address.replace("http://", "")}\``,
  (address) => `[${address.slice(0, 40)}…](${address}#_=_)`,
  (address) => address.replaceAll("&", "&amp;").replaceAll("_", "\\_"),
  (address) => `地址是${address}，谢谢`,
  (address) => `地址是${address}谢谢`,
])("a pasted address is read in form %#", (paste) => {
  const state = newState();
  const address = `http://localhost:47321/auth/callback?code=4%2F0a_b&state=${state}`;
  expect(answerIn(paste(address))).toEqual({ state, code: "4/0a_b" });
});
