import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findHome } from "../../gateway/config/home.ts";
import { planFor } from "../../gateway/operations/service/plan.ts";
import { install, serviceFor, uninstall } from "../../gateway/operations/service/service.ts";
import { unitFor } from "../../gateway/operations/service/systemd.ts";
import { systemClock } from "../../runtime/core/clock.ts";
import { TestClock } from "../support/clock.ts";
import { configFileOf, scratchHome } from "../support/home.ts";
import { CLI, foyer } from "../support/process.ts";
import { needsProgram } from "../support/sandbox.ts";
import { linesIn, put } from "../support/workshop.ts";

/** An ordinary user's machine, whose service managers only note how they are called. */
function machine(scripts: Record<string, string> = {}, changes = {}) {
  const { root, remove } = scratchHome();
  onTestFinished(remove);
  const bin = join(root, "bin");
  mkdirSync(bin);
  for (const [name, script] of Object.entries({ systemctl: "", loginctl: "", ...scripts }))
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${name} $*" >>'${root}/calls'\n${script}`, {
      mode: 0o755,
    });

  const home = findHome({ FOYER_HOME: join(root, ".foyer") });
  put(home.root, "foyer.yaml", "server: { port: 0 }");
  const host = {
    platform: "linux" as const,
    uid: 1000,
    homeFolder: root,
    environment: { PATH: bin },
    program: [process.execPath, CLI],
    ...changes,
  };
  return { root, home, host, calls: () => linesIn(join(root, "calls")) };
}

function start(home) {
  const running = foyer(home, ["start"]);
  onTestFinished(async () => void (await running.end()));
  return running.printed(/is running/);
}

test("systemd finds no fault in either unit, and reads odd paths as they are", (context) => {
  const analyze = needsProgram(context, "systemd-analyze");
  const { root } = machine();
  const node = join(root, "my 100%h node");
  symlinkSync(process.execPath, node);
  const home = '/srv/a "b" \\n %h $HOME 家';
  const plan = planFor([node, "/opt/a b/%n$x.js"], home, "/opt/my tools:relative:/a/node_modules/.bin");

  for (const user of [undefined, "foyer"]) {
    const file = put(root, "foyer.service", unitFor(plan, user));
    const verify = (level: string) =>
      spawnSync(analyze, ["verify", ...(user ? [] : ["--user"]), file], {
        encoding: "utf8",
        env: { HOME: root, XDG_RUNTIME_DIR: root, SYSTEMD_LOG_LEVEL: level },
      });
    const { status, stderr } = verify("info");
    expect(status, stderr).toBe(0);
    expect(stderr, "it only warns of a line that it ignores").not.toContain("foyer.service");

    const understood = verify("debug").stdout;
    expect(understood).toContain(`Environment: FOYER_HOME=${home}\n`);
    expect(understood).toContain("Environment: PATH=/opt/my tools:/usr/local/bin:/usr/bin:/bin\n");
    expect(understood).toMatch(/Command Line: .*my 100%h node.*a b\/%n\\?\$\\?\$x\.js\S* start/);
    expect(understood).toContain("Restart: always");
    expect(understood.includes("User: foyer")).toBe(user !== undefined);
  }
  expect(() => planFor([node], "/srv/a\nExecStart=x")).toThrow("control character");
});

test("a user's service is written, started and waited for, and can be removed", async () => {
  const { root, home, host, calls } = machine({ loginctl: "exit 1" });
  const [installed] = await Promise.all([
    install(await serviceFor(host), configFileOf(home, {}).sections, systemClock),
    start(home),
  ]);
  const file = join(root, ".config/systemd/user/foyer.service");
  expect(installed).toMatchObject({
    file,
    url: readFileSync(home.url, "utf8").trim(),
    notes: [expect.stringContaining("sudo loginctl enable-linger 1000")],
  });
  expect(readFileSync(file, "utf8")).toContain(`FOYER_HOME=${home.root}`);
  expect(calls().slice(1, 4)).toEqual(
    ["daemon-reload", "enable foyer.service", "restart foyer.service"].map(
      (call) => `systemctl --user ${call}`,
    ),
  );

  expect(await uninstall(host)).toEqual({ file, removed: true });
  expect(calls()).toContain("systemctl --user disable --now foyer.service");
  expect([file, home.config].map(existsSync)).toEqual([false, true]);
  expect(await uninstall(host)).toEqual({ file, removed: false });
});

test("a service that does not come up is a failure, with the likely cause", async () => {
  const { home, host } = machine();
  async function outcome(): Promise<string> {
    const clock = new TestClock();
    let message: string;
    install(await serviceFor(host), configFileOf(home, {}).sections, clock).catch((error) => {
      message = error.message;
    });
    await expect.poll(() => clock.advance(30_000) ?? message).toBeDefined();
    return message;
  }

  await start(home);
  expect(await outcome(), "one that was started by hand is not it").toMatch(/not come up.*journalctl --user/);
  put(home.root, "foyer.yaml", `timezone: \${ONLY_IN_THIS_TERMINAL}`);
  expect(await outcome()).toMatch(/once this is mended.*ONLY_IN_THIS_TERMINAL/s);
});

test("without a service manager nothing is written", async () => {
  const { host } = machine({ systemctl: "echo 'Failed to connect to bus' >&2; exit 1" });
  const service = await serviceFor(host);
  await expect(install(service, [], systemClock)).rejects.toThrow(
    /Failed to connect.*enable-linger.*foyer start/,
  );
  expect(existsSync(service.manager.file)).toBe(false);
});

test("root has to name an ordinary user who can run Foyer", async () => {
  const getent = "case $2 in toor) echo toor:x:0:0::/root:;; ann) echo ann:x:65534:65534::/home/ann:;; esac";
  const { host } = machine({ getent }, { uid: 0, program: ["/no/such/node"] });
  await expect(serviceFor(host)).rejects.toThrow("--run-as NAME");
  await expect(serviceFor(host, "toor")).rejects.toThrow("should not run as root");
  await expect(serviceFor(host, "bob")).rejects.toThrow('no user "bob"');
  await expect(serviceFor(host, "ann")).rejects.toThrow("ann cannot run /no/such/node");
  await expect(serviceFor({ ...host, uid: 1000 }, "ann")).rejects.toThrow("takes Linux and root");
});

test("on macOS it is a launch agent, whose paths stay text", async () => {
  const changes = { platform: "darwin", uid: 501, program: ["/R&D/<node>", CLI] };
  const { root, host, calls } = machine({ launchctl: '[ "$1" = bootstrap ]' }, changes);
  await (await serviceFor(host)).manager.install();
  const file = join(root, "Library/LaunchAgents/foyer-gateway.plist");
  expect(readFileSync(file, "utf8")).toContain("<string>/R&#38;D/&#60;node&#62;</string>");
  expect(calls().at(-1)).toBe(`launchctl bootstrap gui/501 ${file}`);
});
