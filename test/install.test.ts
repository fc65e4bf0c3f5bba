/** `install.sh` with real git, a stand-in for npm, and a tiny repository whose `foyer` notes its calls. */
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, type TestContext, test } from "vitest";
import { needsProgram } from "./support/sandbox.ts";
import { linesIn, put } from "./support/workshop.ts";

const SCRIPT = readFileSync("install.sh", "utf8");

const foyerOf = (version: string) => `
const fs = require("node:fs");
const args = process.argv.slice(2);
if (args[0] !== "--version") fs.appendFileSync(process.env.HOME + "/calls", "${version} " + args[0] + "\\n");
if (process.env.FAILS === args[0]) process.exit(1);
if (args[0] === "backup") fs.writeFileSync(args[1], "");
console.log(args[0] === "open" ? "the link" : "${version} in " + process.env.FOYER_HOME);`;

function machine(context: TestContext) {
  const git = needsProgram(context, "git");
  const home = mkdtempSync(join(tmpdir(), "foyer's 100% home-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const [source, root] = [join(home, "source"), join(home, ".local/share/foyer")];
  const env = { HOME: home, PATH: `${home}/bin:${dirname(process.execPath)}:/usr/bin:/bin` };
  const standIn = (name: string, script: string) =>
    chmodSync(put(home, `bin/${name}`, `#!/bin/sh\n${script}`), 0o755);
  standIn("id", "echo 1000");
  standIn("npm", '[ "$1" != ci ] || sh build');
  put(source, "node_modules/better-sqlite3/index.js", "module.exports = class {};");
  put(source, "install.sh", SCRIPT);
  const inSource = (...args: string[]) =>
    execFileSync(git, ["-c", "user.name=Ann", "-c", "user.email=ann@example.com", ...args], {
      cwd: source,
      env,
      stdio: "pipe",
    });
  inSource("init");

  function shell(args: string[], variables = {}, input = "") {
    rmSync(join(home, "calls"), { force: true });
    const { status, stdout, stderr } = spawnSync("sh", args, {
      env: { ...env, ...variables },
      input,
      encoding: "utf8",
    });
    return { status, said: stdout + stderr, calls: linesIn(join(home, "calls")) };
  }

  return {
    home,
    root,
    standIn,
    shell,
    publish(version: string, build = "mkdir -p dist/gateway/cli && cp main.js dist/gateway/cli") {
      put(source, "main.js", foyerOf(version));
      put(source, "build", build);
      inSource("add", ".");
      inSource("commit", "-m", version);
      inSource("tag", version);
    },
    /** Through a pipe, as from curl. */
    install: (variables = {}, ...flags: string[]) =>
      shell(["-s", "--", pathToFileURL(source).href, ...flags], variables, SCRIPT),
    version: () => shell([join(home, ".local/bin/foyer"), "--version"]).said.trim(),
  };
}

test("one line installs, upgrades after a backup, and says how to go back", (context) => {
  const { home, root, publish, install, version, shell } = machine(context);
  const data = join(home, "my data");
  publish("v1");
  expect(install({ FOYER_HOME: data })).toMatchObject({
    status: 0,
    calls: ["v1 service", "v1 open"],
    said: expect.stringMatching(/To sign in.*\nthe link\n$/),
  });
  put(data, "foyer.db", "");
  expect(install(), "nothing is restarted for nothing").toMatchObject({ calls: ["v1 status", "v1 open"] });

  publish("v2");
  const { calls, said } = install();
  expect(calls).toEqual(["v1 backup", "v2 service", "v2 open"]);
  expect(version()).toBe(`v2 in ${data}`);

  expect(shell(["-c", /To go back to \S+: (.*)/.exec(said)[1]])).toMatchObject({
    status: 0,
    calls: ["v1 service", "v1 open"],
  });
  expect(version()).toBe(`v1 in ${data}`);

  for (const next of ["v3", "v4", "v5"]) {
    publish(next);
    install();
  }
  expect(["releases", "backups"].map((name) => readdirSync(join(root, name)).length)).toEqual([2, 3]);
});

test("a failed build or backup leaves the old release running, and a failed start names the way back", (context) => {
  const { home, publish, install, version, shell } = machine(context);
  publish("v1");
  install();
  put(home, ".foyer/foyer.db", "");

  publish("v2", "echo 'out of cheese'; exit 1");
  expect(install()).toMatchObject({
    status: 1,
    calls: [],
    said: expect.stringMatching(/cheese.*nothing has changed/s),
  });
  publish("v3");
  expect(install({ FAILS: "backup" })).toMatchObject({ status: 1, calls: ["v1 backup"] });
  expect(install({}, "--ref", "v9")).toMatchObject({ status: 1, said: expect.stringContaining("--ref") });
  expect(version()).toMatch(/^v1/);

  const { status, said } = install({ FAILS: "service" });
  expect(status).toBe(1);
  expect(shell(["-c", /To go back to \S+: (.*)/.exec(said)[1]], { FAILS: "service" }).said).toMatch(
    /foyer restore .*-before-/,
  );
  expect(version()).toMatch(/^v1/);
});

test("it does not go back to a release that was built for another Node", (context) => {
  const { root, publish, install, version, shell } = machine(context);
  publish("v1");
  install();
  symlinkSync("releases/0123456789ab-node18", join(root, "previous"));
  expect(shell(["install.sh", "--back"])).toMatchObject({
    status: 1,
    calls: [],
    said: expect.stringMatching(/built for Node 18.*--ref/s),
  });
  expect(version()).toMatch(/^v1/);
});

test("it can install a tag, without a service", (context) => {
  const { publish, install, version } = machine(context);
  publish("v1");
  publish("v2");
  expect(install({}, "--ref", "v1", "--no-service")).toMatchObject({ status: 0, calls: [] });
  expect(version()).toMatch(/^v1/);
});

test("root, an old Node and a missing git are refused with a remedy, before anything is made", (context) => {
  const { home, root, standIn, install, shell } = machine(context);
  const refusal = (remedy: string) => ({ status: 1, said: expect.stringContaining(remedy) });
  expect(shell(["install.sh"])).toMatchObject(refusal("Usage"));
  expect(shell(["-c", `PATH="$HOME/bin" exec /bin/sh install.sh url`])).toMatchObject(
    refusal("apt install git"),
  );

  const old = put(home, "old.cjs", 'Object.defineProperty(process.versions, "node", { value: "20.18.3" });');
  expect(install({ NODE_OPTIONS: `--require "${old}"` })).toMatchObject(refusal("needs Node 20.19"));
  standIn("id", "echo 0");
  expect(install()).toMatchObject(refusal("ordinary user"));
  expect(existsSync(root)).toBe(false);
});
