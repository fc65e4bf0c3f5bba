import { appendFileSync, mkdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { folderOf, repositoryOf, skillText, under, zipOf } from "../runtime/skills/support.ts";
import { configFileOf } from "../support/home.ts";
import { runFoyer } from "../support/process.ts";
import { ECHO, install, KIT, KIT_FILES, recipeOf, ref, SECRET, setupOf } from "../support/recipes.ts";
import { needsProgram } from "../support/sandbox.ts";
import { openOffice } from "../support/schedules.ts";
import { issue } from "../support/tokens.ts";
import { contentOf, put } from "../support/workshop.ts";

async function openShop(config = {}) {
  const team = await openOffice(config);
  const workspace = join(team.home.root, "workspaces/default");
  return Object.assign(team, {
    workspace,
    kit: { source: recipeOf(KIT, KIT_FILES), inputs: { to: team.crew, key: SECRET } },
    setup: () => setupOf(team.home, team.api),
    preview: (manifest: object, inputs = {}) =>
      team.api.call("previewRecipe", { source: recipeOf(manifest), inputs }),
    remove: (name = "kit") => team.api.call("removeRecipe", { name }),
    rewrite: (from: string | RegExp, to: string) =>
      writeFileSync(team.home.config, readFileSync(team.home.config, "utf8").replace(from, to)),
  });
}

const named = (pieces) => pieces.map(({ kind, name }) => `${kind} ${name}`);

test("the preview shows all, the recipe works at once, and removing it leaves the home as it was", async () => {
  const team = await openShop();
  appendFileSync(team.home.config, "# Mine\nactions:\n  # The first\n  mine:\n    run: [uptime] # short\n");
  put(team.workspace, "AGENTS.md", "Be kind.");
  put(team.home.root, ".env", "# Keys\nOTHER=1\n");
  const before = await team.setup();

  const form = await team.api.call("previewRecipe", { source: team.kit.source });
  expect(form).toMatchObject({ sha256: null, adds: [] });
  expect(form.inputs).toMatchObject([
    {
      name: "to",
      required: true,
      choices: expect.arrayContaining([{ value: team.crew, label: expect.any(String) }]),
    },
    { name: "key", type: "secret", problem: "It is needed." },
    { name: "word", required: false, value: "hello", problem: null },
  ]);

  const preview = await team.api.call("previewRecipe", team.kit);
  expect(preview.adds).toMatchObject([
    { kind: "instructions", detail: "Answer in rhyme." },
    { kind: "skill", name: "report", files: [{}, {}, { path: "scripts/sum.sh", script: true }] },
    { kind: "integration", summary: 'Runs on the host, outside the sandbox: ["notes-server"]' },
    { kind: "action", summary: expect.stringContaining(JSON.stringify([...ECHO, "hello"])) },
    { kind: "trigger", summary: "Takes POST /hooks/ping" },
    { kind: "rule", name: "allow action.echo for member anywhere" },
    {
      kind: "schedule",
      detail: expect.stringMatching(
        /every day at 09:00.*May use.*action.echo.*rule: allow chat.post on telegram:/s,
      ),
    },
    { kind: "secret", name: "RECIPE_KIT_KEY" },
  ]);
  expect(await team.setup()).toEqual(before);

  const installed = await install(team.api, team.kit);
  expect(JSON.stringify([preview, installed]) + readFileSync(team.home.config)).not.toContain(SECRET);
  await team.passTo("2027-03-05T08:00:00Z");
  expect(team.texts(team.group).at(-1)).toContain(JSON.stringify(["hello", [...SECRET].reverse().join("")]));
  const ping = async () => {
    const request = { method: "POST", headers: { authorization: `Bearer ${SECRET}` }, body: "up" };
    return (await fetch(`${team.gateway.url}/hooks/ping`, request)).status;
  };
  expect(await ping()).toBe(202);
  await team.rested();
  await team.ask({ from: team.member, text: "hi" });
  expect(team.model.requests.at(-1).system).toMatch(/- report:.*Be kind.*Answer in rhyme/s);

  await team.restart();
  const { removed, kept } = await team.remove();
  expect([named(removed).sort(), kept]).toEqual([named(preview.adds).sort(), []]);
  expect(await team.setup()).toEqual(before);
  expect(await ping()).toBe(401);
});

test("nothing is installed but what was shown, with the inputs that were shown", async () => {
  const team = await openShop();
  const before = await team.setup();
  const { sha256 } = await team.api.call("previewRecipe", team.kit);
  const attempt = (changes = {}) => team.api.call("installRecipe", { ...team.kit, sha256, ...changes });

  await expect(attempt({ sha256: undefined })).rejects.toThrow("preview the recipe first");
  await expect(attempt({ inputs: { to: team.crew } })).rejects.toThrow("key: It is needed");
  await expect(attempt({ inputs: { ...team.kit.inputs, word: "bye" } })).rejects.toMatchObject({
    status: 409,
  });
  put(team.kit.source, "skills/report/scripts/sum.sh", "echo 7");
  await expect(attempt()).rejects.toMatchObject({ status: 409 });
  expect(await team.setup()).toEqual(before);
});

test("of two installations at once one is made, and a write that fails takes back the rest", async () => {
  const team = await openShop();
  const before = await team.setup();
  const obstacle = `${team.home.config}.new`;
  mkdirSync(obstacle);
  await expect(install(team.api, team.kit)).rejects.toThrow(/EISDIR.*Nothing was installed/);
  expect(await team.setup()).toEqual(before);

  rmdirSync(obstacle);
  const outcomes = await Promise.allSettled([install(team.api, team.kit), install(team.api, team.kit)]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  expect(await team.api.call("listSchedules", {})).toHaveLength(1);
});

test("every name that is taken is refused, with its remedy", async () => {
  const team = await openShop({
    mcp: { Notes: { command: ["mine"] } },
    actions: { ECHO: { run: ["mine"] } },
  });
  put(team.workspace, "skills/report/SKILL.md", skillText("report"));
  put(team.home.root, ".env", "RECIPE_KIT_KEY=mine\n");
  await team.api.call("createSchedule", {
    name: "Morning",
    when: "0 9 * * *",
    kind: "text",
    text: "Hi",
    to: [team.crew],
  });
  await expect(team.api.call("previewRecipe", team.kit)).rejects.toThrow(
    /skills remove report.*integration notes.*action echo.*schedules delete 1.*secret RECIPE_KIT_KEY/s,
  );
});

test("what the owner has changed since is kept and named, with the secret that it reads", async () => {
  const team = await openShop();
  await install(team.api, team.kit);
  team.rewrite("hello", "howdy");
  team.rewrite("who: member", "who: owner");
  appendFileSync(team.home.config, "  - {allow: mcp.notes.read}\n");
  put(team.workspace, "skills/report/mine.md", "Mine");
  put(team.workspace, "AGENTS.md", contentOf(team.workspace, "AGENTS.md").replace("rhyme", "prose"));
  await team.api.call("updateSchedule", { id: 1, when: "every day at 10" });

  const [{ pieces }] = await team.api.call("listRecipes", {});
  const changed = named(pieces.filter(({ standing }) => standing === "changed"));
  expect(changed.map((piece) => piece.split(" ")[0])).toEqual([
    "instructions",
    "skill",
    "action",
    "rule",
    "schedule",
  ]);

  const { removed, kept } = await team.remove();
  expect(named(removed)).toEqual(["integration notes", "trigger ping"]);
  expect(named(kept)).toEqual([
    ...changed,
    "secret RECIPE_KIT_KEY",
    "rule allow mcp.notes.read for anyone anywhere",
  ]);
  expect((await team.ask({ from: team.owner, text: "/run echo" })).text).toContain("howdy");
  const { files, lists } = await team.setup();
  expect(files).toMatchObject({
    "workspaces/default/AGENTS.md": expect.stringContaining("prose"),
    "workspaces/default/skills/report/mine.md": "Mine",
  });
  expect(lists).toMatchObject([[{ name: "Morning" }], {}, [{ name: "report" }], []]);
});

test("a rule that the owner or another recipe has too stays theirs, also when the comments are lost", async () => {
  const rule = { allow: "web.search" };
  const team = await openShop({ permissions: [rule] });
  const rules = async () => (await team.api.call("listRules", {})).map(({ scope }) => scope);
  for (const name of ["one", "two"])
    await install(team.api, { source: recipeOf({ name, permissions: [rule] }) });
  await install(team.api, { source: recipeOf({ permissions: [{ allow: "shell.run" }] }) });

  await team.remove("one");
  expect(readFileSync(team.home.config, "utf8").match(/# recipe .*/g)).toEqual([
    "# recipe default/two",
    "# recipe default/kit",
  ]);
  await team.remove("two");
  writeFileSync(team.home.config, stringify(parse(readFileSync(team.home.config, "utf8"))));
  await team.remove("kit");
  expect(await rules()).toEqual(["web.search"]);
});

test("comments under a key that has nothing else survive", async () => {
  const team = await openShop();
  appendFileSync(
    team.home.config,
    "# Above\nactions:\n  # restart: later\npermissions: [] # none yet\nmcp: # soon\n",
  );
  await install(team.api, team.kit);
  await team.remove();
  for (const comment of ["Above", "restart: later", "none yet", "soon"])
    expect(readFileSync(team.home.config, "utf8")).toContain(`# ${comment}`);
  await team.restart();
});

test("an input stays one value, wherever it goes", async () => {
  const team = await openShop();
  const manifest = {
    inputs: { word: {} },
    actions: { echo: { run: [...ECHO, ref("word")] } },
    permissions: [{ allow: "files.read", resource: `shared/${ref("word")}` }],
  };
  for (const word of ['a", "b] # *', "x: [y]; $(id) &z $HOME", "null", "no\u00a0break"]) {
    await install(team.api, { source: recipeOf(manifest), inputs: { word } });
    const { actions, rules } = configFileOf(team.home, {}).load();
    expect([actions[0].run.slice(ECHO.length), rules[0].resource]).toEqual([
      [word],
      `shared/${word.replace("*", "\\*")}`,
    ]);
    expect((await team.remove()).kept).toEqual([]);
  }
  const refused = {
    [ref("HOME")]: "cannot name a variable",
    "a\nb: c": "one line",
    "--eval": "for an option",
    "{x}": "braces",
  };
  for (const [word, cause] of Object.entries(refused))
    await expect(install(team.api, { source: recipeOf(manifest), inputs: { word } })).rejects.toThrow(cause);
});

test("a recipe reads no variable of the installation, however it is spelt", async () => {
  const team = await openShop();
  put(team.home.root, ".env", `MINE=${SECRET}\n`);
  const inputs = {
    none: { optional: true },
    dollar: { default: "$" },
    key: { type: "secret", generate: true },
  };
  const withHeader = (value: string) => ({
    inputs,
    mcp: { out: { url: "http://127.0.0.1/mcp", headers: { X: value } } },
  });

  await expect(team.preview(withHeader(ref("MINE")))).rejects.toThrow(
    /recipe.yaml:\d+: mcp.out.headers.X: MINE is no input/,
  );
  for (const value of [
    `$${ref("MINE")}`,
    `${ref("dollar")}{MINE}`,
    `${ref("dollar")}${ref("none")}{MINE}`,
    "$\ue000MINE\ue001",
    "$\u200b{MINE}",
  ])
    await expect(team.preview(withHeader(value)), value).rejects.toThrow(
      /MINE is no input|would read a variable/,
    );
  await expect(team.preview({ actions: { a: { run: ["x"], env: { [ref("MINE")]: "1" } } } })).rejects.toThrow(
    "is a name",
  );
  const telling = { inputs, schedules: { Tell: { when: "@daily", to: team.crew, prompt: ref("key") } } };
  await expect(team.preview(telling)).rejects.toThrow("cannot hold the secret key");
});

test("a slip in a recipe is told with its line and its field", async () => {
  const team = await openShop({ permissions: [{ deny: "chat.post" }] });
  const slips = {
    "action:\n  a: {}": 'recipe.yaml:3: action: is not a setting here. Did you mean "actions"?',
    "inputs:\n  a:\n    type: secrett": "recipe.yaml:5: inputs.a.type: has no such value",
    "actions:\n  a:\n    run: df -h": "recipe.yaml:5: actions.a.run: must be a list",
    "permissions:\n  - allow: web.search\n  - allow: web.fech":
      "recipe.yaml:5: permissions.1.allow: names no scope",
    [`inputs: {a: {optional: true}}\npermissions:\n  - {allow: shell.run, who: ${ref("a")}}`]:
      "recipe.yaml:5: permissions.0.who: has no value",
    "schedules:\n  A:\n    when: at times\n    text: Hi\n    to: me":
      "recipe.yaml:4: schedules.A: I could not read a time",
    [`schedules:\n  A: {when: "@daily", text: Hi, to: "${team.crew}"}`]:
      "would need chat.post, which a rule denies",
    "mcp:\n\ta: 1": "recipe.yaml:4: Tabs are not allowed",
    "mcp: &a {b: *a}": "nested too deeply",
    "": "would add nothing",
  };
  for (const [text, message] of Object.entries(slips)) {
    const source = folderOf({ "recipe.yaml": `name: kit\ndescription: A kit\n${text}` });
    await expect(team.api.call("previewRecipe", { source }), text).rejects.toThrow(message);
  }
  await expect(team.preview(KIT, { wort: "x" })).rejects.toThrow('Did you mean "word"?');
});

test("a recipe is read as Windows saves and zips it", async () => {
  const team = await openShop();
  const text = `\ufeff${stringify({ name: "Kit", description: "A kit", ...KIT }).replaceAll("\n", "\r\n")}`;
  const zip = zipOf(
    under("kit-main", { "Recipe.yml": Buffer.from(text, "utf16le"), ...KIT_FILES, "skill/x.md": "x" }),
  );
  const plain = await team.api.call("previewRecipe", team.kit);
  expect(
    await team.api.call("previewRecipe", { zip: zip.toString("base64"), inputs: team.kit.inputs }),
  ).toMatchObject({
    adds: plain.adds,
    warnings: ["These files are not installed: skill/x.md"],
  });
});

test("a hub in git is used only once it is named, and its recipe goes to one workspace", async (context) => {
  needsProgram(context, "git");
  const team = await openShop({ workspaces: { sales: {} } });
  const { url: hub, first } = repositoryOf({
    "hub.yaml": "recipes:\n  kit: {description: A kit, path: all/kit}",
    ...under("all/kit", { "recipe.yaml": "name: kit\ndescription: A kit", ...KIT_FILES }),
  });
  await expect(install(team.api, { source: "kit" })).rejects.toThrow("The hub has no recipe kit");
  expect(await team.api.call("browseRecipes", { hub })).toEqual({
    source: hub,
    commit: first,
    recipes: [{ name: "kit", description: "A kit" }],
  });

  await team.reconfigure({ recipes: { hub } });
  expect(await install(team.api, { source: "kit", workspace_id: "sales" })).toMatchObject({ commit: first });
  expect(await team.api.call("listSkills", { workspace_id: "sales" })).toHaveLength(1);
  expect(await team.api.call("listSkills", {})).toEqual([]);
  await expect(team.remove()).rejects.toMatchObject({ status: 404 });
});

test("a named token can do none of it", async () => {
  const team = await openShop();
  const { api } = await issue(team, ["*"], { who: team.address(team.owner.id) });
  for (const name of [
    "listRecipes",
    "browseRecipes",
    "previewRecipe",
    "installRecipe",
    "removeRecipe",
    "exportRecipe",
  ] as const)
    await expect(api.call(name, { name: "kit" } as never), name).rejects.toMatchObject({ status: 403 });
});

test("the command line says what is missing, installs only on a word, and exports", async () => {
  const team = await openShop();
  const foyer = (...args: string[]) => runFoyer(team.home, ["recipes", ...args]);
  const order = ["install", team.kit.source, "--set", `to=${team.crew}`, "--set", `KEY=${SECRET}`];
  expect(await foyer(...order.slice(0, 4), "--yes")).toMatchObject({
    code: 1,
    stderr: "--set key=…: It is needed.\n",
  });

  const shown = await foyer(...order);
  expect(shown.stdout).toMatch(/│ Answer in rhyme.*It adds.*integration +notes: Runs on the host.*SHA-256/s);
  expect([shown.code, shown.stdout.includes(SECRET), await team.api.call("listRecipes", {})]).toEqual([
    1,
    false,
    [],
  ]);
  const installed = await foyer(...order, "--json", ...shown.stderr.trim().split(" ").slice(-2));
  expect(JSON.parse(installed.stdout)).toMatchObject({ name: "kit", state: "installed" });

  const folder = join(team.home.root, "Our Setup");
  expect((await foyer("export", folder)).stdout).toContain("Saved 5 files");
  expect((await foyer("export", folder)).stderr).toContain("is not empty");
  expect((await foyer("remove", "kit")).stdout).toMatch(/^Removed\n.*skill +report/s);
  const again = await foyer(
    "install",
    folder,
    "--yes",
    "--set",
    `chat=${team.crew}`,
    "--set",
    `recipe_kit_key=${SECRET}`,
  );
  expect(again.stdout + again.stderr).toContain("Installed our-setup.");
  expect((await foyer()).stdout).toMatch(/^our-setup +default/);
});
