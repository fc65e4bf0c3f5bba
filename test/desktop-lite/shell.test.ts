import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Desktop } from "../../desktop-lite/shell/src/desktop.ts";
import { pair } from "../../desktop-lite/shell/src/pairing.ts";
import { wordsFor } from "../../desktop-lite/shell/src/words.ts";
import { fakeElectron } from "../fakes/electron.ts";
import { codeFor } from "../support/devices.ts";
import { scratchHome } from "../support/home.ts";
import { openTracker } from "../support/signing-in.ts";
import { openWorkshop, write } from "../support/workshop.ts";

function launch(laptop = scratchHome(), options = {}) {
  const { electron, seen } = fakeElectron(laptop.root, options);
  new Desktop(electron, "/app").start();
  const signOut = () => seen.tray.menu.find(({ label }) => label === "Sign out").click();
  onTestFinished(() => {
    signOut();
    laptop.remove();
  });
  return Object.assign(seen, {
    laptop,
    signOut,
    window: seen.windows[0],
    file: join(laptop.root, "pairing"),
  });
}

async function paired(team, options = {}) {
  const app = launch(undefined, options);
  expect(
    await app.window.invoke("pair", [`${team.gateway.url}/#/sign-in/${await codeFor(team)}`, ""]),
  ).toEqual({});
  await expect
    .poll(() => [app.window.url, app.tray.tip])
    .toEqual([`${team.gateway.url}/#/`, expect.stringMatching(/: \d/)]);
  return app;
}

test("it pairs by address and code, keeps the token encrypted, and forgets it when the device is signed out", async () => {
  const team = await openWorkshop();
  const app = launch();
  const address = team.gateway.url.replace("http://", "");
  expect(await app.window.invoke("pair", [address, "WRONG"])).toEqual({
    code: expect.stringMatching(/wrong, used or expired/),
  });
  expect(await app.window.invoke("pair", [address, await codeFor(team)])).toEqual({});

  const again = launch(app.laptop);
  await expect.poll(() => again.window.url).toBe(`${team.gateway.url}/#/`);
  const token = await again.window.invoke("token");
  expect(token).toMatch(/^foyer_/);
  expect(readFileSync(app.file, "latin1")).not.toContain(token);

  const [{ id }] = await team.api.call("listDevices", {});
  await team.api.call("revokeDevice", { id });
  await expect.poll(() => again.window.url).toBe("file:///app/pairing.html");
  expect(existsSync(app.file)).toBe(false);
});

test.each(["basic_text", "locked"])(
  "with the keyring %s nothing is written and the person is told; signing out ends the session on the gateway",
  async (keyring) => {
    const team = await openWorkshop();
    const app = await paired(team, { keyring });
    expect(existsSync(app.file)).toBe(false);
    expect(app.notifications[0].options.body).toMatch(/no keyring/);
    app.signOut();
    await expect.poll(() => team.api.call("listDevices", {})).toEqual([]);
  },
);

test.each([
  ["foyer.example.ts.net", "https://foyer.example.ts.net/auth/sign-in"],
  [" https://example.org/foyer/ ", "https://example.org/foyer/auth/sign-in"],
  ["100.101.2.3:8080", "http://100.101.2.3:8080/auth/sign-in"],
  ["http://192.168.1.5:8080", "plain HTTP"],
  ["http://localhost.example.org", "plain HTTP"],
  ["file:///etc", "Give an address"],
  ["", "Give an address"],
])("the address %j gives %s", async (address, outcome) => {
  // In place of the network, it hands back the address that was asked for.
  const fetch = async (url) => Response.json({ token: url });
  expect(JSON.stringify(await pair({ address, code: "X" }, "Laptop", { fetch }, wordsFor("en")))).toContain(
    outcome,
  );
});

test("each approval raises one notification and the badge, across a lost connection, and a decision takes them back", async () => {
  const team = await openWorkshop();
  const app = await paired(team);
  await team.work({ from: team.member }, write("shared/salaries.md"));
  await expect.poll(() => app.badge).toBe(1);
  expect(app.notifications.map(({ options }) => options)).toEqual([
    { title: "Waiting for approval: Max", body: "files.write" },
  ]);
  expect(app.tray.image).toMatch(/waiting/);

  team.home.configure({ ...team.config, server: { port: new URL(team.gateway.url).port } });
  await team.stop();
  await expect.poll(() => app.tray.tip).toMatch(/Not connected/);
  app.notifications[0].emit("click");
  await expect.poll(() => app.window.url).toMatch(/pairing.html#retrying$/);
  await team.start();
  await team.work({ from: team.member }, write("shared/second.md"));
  await expect.poll(() => [app.badge, app.window.url]).toEqual([2, `${team.gateway.url}/#/`]);

  await team.decide("deny");
  await expect.poll(() => app.notifications.map(({ isShown }) => isShown)).toEqual([false, true]);
  expect(app.badge).toBe(1);
});

test("a proxy's error page gives way to the notice, and that to the companion once Foyer is heard", async () => {
  const team = await openWorkshop();
  const { window } = await paired(team);
  window.webContents.emit("did-navigate", {}, window.url, 502);
  expect(window.url).toMatch(/pairing.html#retrying$/);

  await team.work({ from: team.member }, write("shared/plan.md"));
  await expect.poll(() => window.url).toBe(`${team.gateway.url}/#/`);
});

test("the end of an OAuth sign-in is caught on loopback and passed to the gateway", async () => {
  const team = await openTracker();
  const app = await paired(team);
  const redirect_uri = await app.window.invoke("catchRedirect");
  const { link } = await team.api.call("connectIntegration", { id: "tracker", redirect_uri });

  const returned = (await team.authority.signIn(link, "olga")).replace("localhost", "127.0.0.1");
  expect((await fetch(returned.replace(/state=\w+/, "state=other"))).status).toBe(400);
  expect(await (await fetch(returned)).text()).toBe("Connected. You can close this page.");
  expect(await team.api.call("listIntegrations", {})).toMatchObject([{ state: "connected" }]);
});

test("windows are locked down, and only the companion's own page gets the token", async () => {
  const team = await openWorkshop();
  const app = await paired(team);
  const { window } = app;
  const { url } = team.gateway;

  expect(
    [`${url}/#/chat`, `${url}/healthz`, "https://other.example/", "file:///app/pairing.html"].map((to) =>
      window.mayNavigate(to),
    ),
  ).toEqual([true, false, false, false]);
  for (const link of ["https://docs.example/", "file:///etc/passwd"])
    expect(window.openWindow({ url: link })).toEqual({ action: "deny" });
  expect(app.opened).toEqual(["https://docs.example/"]);
  expect(await new Promise((answer) => window.askPermission({}, "media", answer))).toBe(false);
  expect(["media", "clipboard-sanitized-write"].map((name) => window.hasPermission({}, name))).toEqual([
    false,
    true,
  ]);
  await expect(window.invoke("token", [], { url: `${url}/` })).rejects.toThrow("for the companion");
  await expect(window.invoke("pair", [url, "X"])).rejects.toThrow("for the pairing form");

  await expect(window.invoke("openIsolated", ["file:///etc/passwd"])).rejects.toThrow("Only a web address");
  await window.invoke("openIsolated", [`${url}/`]);
  const [, isolated] = app.windows;
  await expect(isolated.invoke("token")).rejects.toThrow("for the companion");
  const locked = { contextIsolation: true, sandbox: true, nodeIntegration: false, webviewTag: false };
  expect(app.windows.map(({ options }) => options.webPreferences)).toEqual([
    { ...locked, preload: "/app/preload.cjs" },
    { ...locked, partition: expect.stringMatching(/^persist:http/) },
  ]);
});
