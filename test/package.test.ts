import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "./fakes/model/index.ts";
import { scratchHome } from "./support/home.ts";
import { launch } from "./support/process.ts";
import { PLATFORMS } from "./support/team.ts";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** Unpacks what `npm pack` makes, beside the declared dependencies and no others. */
function installInto(folder: string): string {
  const source = join(folder, "source");
  for (const name of ["dist", "docs", "gateway"]) cpSync(name, join(source, name), { recursive: true });
  // Without its scripts, since packing would build again under the other tests' feet.
  writeFileSync(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const tarball = execFileSync("npm", ["pack", "--silent"], { cwd: source, encoding: "utf8" }).trim();

  const installed = join(folder, "node_modules", manifest.name);
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xzf", join(source, tarball), "-C", installed, "--strip-components=1"]);
  for (const name of Object.keys(manifest.dependencies)) {
    mkdirSync(dirname(join(folder, "node_modules", name)), { recursive: true });
    symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));
  }
  return installed;
}

test("the packed package does the main job outside the checkout, and exports the client and the contract", async () => {
  const model = await startModel();
  const platforms = await Promise.all(PLATFORMS.map(({ start }) => start()));
  const channels = Object.fromEntries(
    platforms.map(({ type, settings }) => [type, { ...settings, members: "*" }]),
  );
  const home = scratchHome({ models: { main: model.settings() }, channels });
  const installed = installInto(home.root);
  expect(readdirSync(installed).sort()).toEqual(["dist", "docs", "package.json"]);

  const running = launch(join(installed, manifest.bin.foyer), ["start"], { FOYER_HOME: home.root });
  onTestFinished(async () => {
    await running.end();
    await Promise.all([model, ...platforms].map((fake) => fake.close()));
    home.remove();
  });
  await running.printed(/Connected as.*Connected as/s, "stderr");
  for (const platform of platforms) {
    platform.say({ from: platform.user("Ann"), text: "hi" });
    await expect.poll(() => platform.messages()).toMatchObject([{ text: "You said: hi" }]);
  }

  const program = join(home.root, "program.mjs");
  writeFileSync(
    program,
    `import { FoyerClient } from "foyer-gateway";
     import * as contract from "foyer-gateway/channel";
     const foyer = new FoyerClient({ url: process.argv[2], token: process.argv[3] });
     console.log((await foyer.call("run", { instruction: "hi" })).text, Object.keys(contract));`,
  );
  const consumer = launch(
    program,
    [home.url, home.token].map((path) => readFileSync(path, "utf8").trim()),
    {},
  );
  await consumer.exited;
  expect(consumer.stdout + consumer.stderr).toBe("You said: hi [ 'ChannelError' ]\n");
});

test("the demo runs to its end, and labels its model as scripted", async () => {
  const demo = launch(resolve("node_modules/tsx/dist/cli.mjs"), ["test/demo/demo.ts"], {
    PATH: process.env.PATH,
  });
  onTestFinished(() => demo.end().then(() => {}));
  expect(await demo.exited, demo.stderr).toBe(0);
  expect(demo.stdout).toMatch(
    /the model is a script.*You are now an owner.*Billing.*Approval \w+.*Removed shared.*Thursday at 14:00.*\(scripted\) Still here/s,
  );
});

test("the lock file holds the SQLite that runs on Node 20, and no download address", () => {
  const lock = readFileSync("package-lock.json", "utf8");
  expect(JSON.parse(lock).packages["node_modules/better-sqlite3"].version).toMatch(/^12\./);
  expect(lock).not.toContain('"resolved"');
});
