import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readEnvFile } from "../../gateway/config/env-file.ts";
import { signedIn } from "../support/devices.ts";
import { install, ref } from "../support/recipes.ts";
import { openOffice } from "../support/schedules.ts";
import { put } from "../support/workshop.ts";

const SECRET = "a-secret-of-some-length";

/** A team whose foyer.yaml ends in what `triggers` gives. */
async function withFile(triggers: (crew: string) => string) {
  const team = await openOffice();
  const { config } = team.gateway.context;
  config.edit((document) => {
    if (document.yaml.contents) Object.assign(document.yaml.contents, { flow: false });
  });
  put(team.home.root, ".env", `SHARED=${SECRET}\nPLACE=hidden-place\n`);
  const file = () => readFileSync(team.home.config, "utf8");
  writeFileSync(team.home.config, `${file()}triggers:\n${triggers(team.crew)}`);
  await expect.poll(() => config.current.triggers.length).toBeGreaterThan(0);

  return Object.assign(team, {
    file,
    async edit(name: string, changes: object) {
      const { proof, events, kind, text, to, model, tokens_per_day, usd_per_day, per_minute, version } =
        await team.api.call("getWebhook", { name });
      const settings = { proof, events, kind, text, to, model, tokens_per_day, usd_per_day, per_minute };
      return team.api.call("updateWebhook", { name, version, ...settings, ...changes });
    },
    async send(name: string, secret: string) {
      const headers = { authorization: `Bearer ${secret}` };
      return (await fetch(`${team.gateway.url}/hooks/${name}`, { method: "POST", headers, body: "hello" }))
        .status;
    },
  });
}

test("an edit keeps comments, variables and keys that the form lacks, and never overwrites a newer one", async () => {
  const team = await withFile(
    (crew) => `  # Nightly
  Backup:
    bearer: ${ref("SHARED")} # from the vault
    to:
      - ${crew} # the crew
    fallback: ${crew}
    # Kept short
    text: Done at ${ref("PLACE")}
`,
  );
  const before = await team.api.call("getWebhook", { name: "backup" });
  expect(JSON.stringify(before)).not.toMatch(/hidden-place|a-secret/);

  const max = team.address(team.member.id);
  await team.edit("backup", { kind: "prompt", to: [team.crew, max], tokens_per_day: 5000 });
  expect(team.file().split("triggers:\n")[1]).toBe(`  # Nightly
  Backup:
    bearer: ${ref("SHARED")} # from the vault
    to:
      - ${team.crew} # the crew
      - ${max}
    fallback: ${team.crew}
    # Kept short
    prompt: Done at ${ref("PLACE")}
    budget:
      tokensPerDay: 5000
`);

  const saved = team.file();
  await expect(team.edit("backup", { version: before.version })).rejects.toMatchObject({ status: 409 });
  await expect(
    team.api.call("deleteWebhook", { name: "backup", version: before.version }),
  ).rejects.toMatchObject({ status: 409 });
  for (const [field, value] of [
    ["text", ref("SHARED")],
    ["to", ["telegram:404"]],
    ["to", ["Crew"]],
    ["model", "none"],
  ] as const)
    await expect(team.edit("backup", { [field]: value }), field).rejects.toMatchObject({
      fields: { [field]: expect.any(String) },
    });
  expect(team.file()).toBe(saved);
});

test("replacing or deleting one webhook's secret leaves another's alone, and a new one inherits nothing", async () => {
  const team = await withFile((crew) =>
    ["one", "two"]
      .map((name) => `  ${name}:\n    bearer: ${ref("SHARED")}\n    to: ${crew}\n    text: "{body}"\n`)
      .join(""),
  );
  const { secret } = await team.api.call("replaceWebhookSecret", { name: "one" });
  expect([
    await team.send("one", SECRET),
    await team.send("one", secret),
    await team.send("two", SECRET),
  ]).toEqual([401, 202, 202]);
  await team.rested();
  expect(team.file() + team.log.join()).not.toContain(secret);

  await team.api.call("pauseWebhook", { name: "one" });
  await team.restart();
  expect(await team.send("one", secret)).toBe(200);
  for (const name of ["one", "two"]) await team.api.call("deleteWebhook", { name });
  expect(Object.keys(readEnvFile(team.home.env))).toEqual(["SHARED", "PLACE"]);

  const one = { name: "one", kind: "text", text: "Hi", to: [team.crew] };
  await team.api.call("createWebhook", one);
  await expect(team.api.call("createWebhook", one)).rejects.toMatchObject({
    fields: { name: expect.stringContaining("taken") },
  });
  expect(await team.api.call("listWebhooks", {})).toMatchObject([{ paused: false, last_run: null }]);
});

test("a watch of foyer.yaml is changed and deleted there, by owners only", async () => {
  const team = await withFile(
    (crew) => `  alerts:\n    chat: ${crew}\n    contains: FIRING # loud\n    text: Seen\n`,
  );
  const { version, ...entry } = await team.api.call("getConfiguredWatch", { name: "alerts" });
  const edited = {
    ...entry,
    name: "alerts",
    version,
    kind: "prompt",
    watch: { ...entry.watch, contains: ["FIRING", "down, again"] },
  };
  await team.api.call("updateConfiguredWatch", edited);
  expect(team.file()).toContain('    contains: [FIRING, "down, again"] # loud\n    prompt: Seen\n');
  await expect
    .poll(() => team.api.call("listSchedules", { only: "watches" }))
    .toMatchObject([{ kind: "prompt" }]);
  expect(await team.api.call("listSchedules", { only: "timed" })).toEqual([]);
  await expect(team.api.call("updateConfiguredWatch", edited)).rejects.toMatchObject({ status: 409 });
  await expect(team.api.call("deleteWebhook", { name: "alerts" })).rejects.toMatchObject({ status: 404 });

  const max = await signedIn(team, team.member);
  await expect(max.call("deleteConfiguredWatch", { name: "alerts" })).rejects.toMatchObject({ status: 403 });
  await expect(max.call("listWebhooks", {})).rejects.toMatchObject({ status: 403 });
  await team.api.call("deleteConfiguredWatch", { name: "alerts" });
  expect(await team.api.call("listSchedules", {})).toEqual([]);
});

test("a recipe still takes its webhook back once the secret was replaced", async () => {
  const team = await openOffice();
  await install(team.api, { source: "github-triage", inputs: { to: team.crew } });
  const { secret } = await team.api.call("replaceWebhookSecret", { name: "github-triage" });
  expect(readEnvFile(team.home.env)).toEqual({ RECIPE_GITHUB_TRIAGE_WEBHOOK_SECRET: secret });
  await team.api.call("removeRecipe", { name: "github-triage" });
  expect(await team.api.call("listWebhooks", {})).toEqual([]);
});
