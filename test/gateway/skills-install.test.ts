import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startTelegram } from "../fakes/telegram/index.ts";
import { folderOf, REPORT, repositoryOf, skillText, zipOf } from "../runtime/skills/support.ts";
import { runFoyer } from "../support/process.ts";
import { needsProgram, needsSandbox } from "../support/sandbox.ts";
import { openTeam } from "../support/team.ts";
import { contentOf, openWorkshop, put, shell } from "../support/workshop.ts";

const skillsOf = (team) => join(team.home.root, "workspaces/default/skills");
const zip = zipOf(REPORT).toString("base64");

async function install(team, source: object, more = {}) {
  const { sha256 } = await team.api.call("previewSkill", source);
  return team.api.call("installSkill", { ...source, sha256, ...more });
}

test("nothing is installed but what the preview showed", async () => {
  const team = await openTeam(startTelegram);
  const source = folderOf(REPORT);
  const { sha256, ...shown } = await team.api.call("previewSkill", { source });
  expect(shown).toMatchObject({
    name: "report",
    description: "About report",
    replaces: false,
    files: [
      { path: "SKILL.md", script: false, text: REPORT["SKILL.md"] },
      { path: "references/style.md", script: false, size: 9 },
      { path: "scripts/sum.sh", script: true, text: REPORT["scripts/sum.sh"] },
    ],
  });

  await expect(team.api.call("installSkill", { source })).rejects.toThrow("preview the skill first");
  put(source, "scripts/sum.sh", "echo 7");
  await expect(team.api.call("installSkill", { source, sha256 })).rejects.toMatchObject({ status: 409 });
  expect(await team.api.call("listSkills", {})).toEqual([]);

  await team.api.call("installSkill", { zip, sha256 });
  expect(await team.api.call("getSkill", { name: "report" })).toMatchObject({
    origin: { sha256 },
    files: shown.files,
    edited: false,
  });
  put(skillsOf(team), "report/notes.md", "By hand");
  expect((await team.api.call("getSkill", { name: "report" })).edited).toBe(true);
});

test("a script from a zip can be run by its path", async (context) => {
  await needsSandbox(context);
  const team = await openWorkshop({ permissions: [{ allow: "shell.run" }] });
  await install(team, { zip });
  expect(await team.work({ from: team.member }, shell("skills/report/scripts/sum.sh 2 3"))).toEqual(["5"]);
});

test("an update from git is asked for, keeps the skill's chats, and sets the old files aside", async (context) => {
  needsProgram(context, "git");
  const team = await openTeam(startTelegram);
  const { url: source, first, git, commit } = repositoryOf(REPORT);
  const chats = [team.address(team.group)];
  expect(await install(team, { source }, { chats })).toMatchObject({
    chats,
    origin: { source, commit: first },
  });

  git("rm", "references/style.md");
  const second = commit({ "SKILL.md": skillText("report", "Newer") });
  await expect(install(team, { source })).rejects.toThrow("already");
  expect(await install(team, { source }, { replace: true })).toMatchObject({
    description: "Newer",
    chats,
    origin: { commit: second },
  });
  const styles = ["report", ".previous/report"].map((folder) =>
    contentOf(skillsOf(team), `${folder}/references/style.md`),
  );
  expect(styles).toEqual([undefined, "Be brief."]);

  await team.api.call("removeSkill", { name: "report" });
  expect(readdirSync(skillsOf(team), { recursive: true })).toEqual([".previous"]);
});

test("each workspace has its own skills, and those in use are capabilities", async () => {
  const team = await openTeam(startTelegram, { config: { workspaces: { sales: {} } } });
  await install(team, { zip, workspace_id: "sales" });
  await install(team, { zip, name: "ours" });
  await install(team, { zip, name: "idle" });
  await team.api.call("changeSkill", { name: "idle", enabled: false });

  const capabilities = await team.api.call("listCapabilities", {});
  expect(capabilities.filter(({ kind }) => kind === "skill").map(({ id }) => id)).toEqual([
    "ours",
    "sales/report",
  ]);
  expect((await team.ask({ from: team.member, text: "/skills" })).text).toMatch(/:\n+• ours: About report$/);
});

test("a slip in a request changes nothing, and is told with its remedy", async () => {
  const team = await openTeam(startTelegram);
  const skill = await install(team, { zip });
  const slips = [
    ["removeSkill", { name: "../files" }, "no skill of that name"],
    ["removeSkill", { name: "report", workspace_id: "sale" }, "must be one of: default"],
    ["changeSkill", { name: "report", chats: [] }, "must name a chat"],
    ["changeSkill", { name: "report", chats: ["Crew"] }, "CHANNEL:ID"],
    ["changeSkill", { name: "report", chats: ["telegram:42"] }, "knows no chat"],
    ["previewSkill", {}, "either source or zip"],
  ];
  for (const [name, input, remedy] of slips) await expect(team.api.call(name, input)).rejects.toThrow(remedy);
  expect(await team.api.call("listSkills", {})).toEqual([skill]);
});

test("the command line shows a skill before it installs it, and manages it after", async () => {
  const team = await openTeam(startTelegram, { config: { workspaces: { sales: {} } } });
  const skills = (...args: string[]) => runFoyer(team.home, ["skills", ...args, "--workspace", "sales"]);
  const source = folderOf({ ...REPORT, "SKILL.md": skillText("report", "Reports", "Add\u200b up.") });

  const asked = await skills("install", source);
  expect(asked.code).toBe(1);
  expect(asked.stdout).toContain("│ Add\\u{200b} up.");
  expect(asked.stdout).toMatch(/scripts\/sum\.sh +\d+ bytes +script/);

  const flags = /--sha256 \w+/.exec(asked.stderr)[0].split(" ");
  expect((await skills("install", source, ...flags)).stdout).toMatch(/report +enabled +internal +Reports/);
  await skills("restrict", "report", "local:owner");
  await skills("disable", "report");
  expect(JSON.parse((await skills("--json")).stdout)).toMatchObject([
    { workspace_id: "sales", enabled: false, chats: ["local:owner"] },
  ]);
  expect((await skills("show", "report", "--scripts")).stdout).toContain("│ #!/bin/sh");
  expect((await skills("remove", "report")).stdout).toBe("Removed report.\n");
});

test("an installation is audited with what was installed", async () => {
  const team = await openTeam(startTelegram);
  const { sha256 } = await team.api.call("previewSkill", { zip });
  await team.api.call("installSkill", { zip, sha256 });
  expect(team.gateway.runtime.repos.audit.find({ tool: "skill_install" }, 9, "ASC")).toMatchObject([
    { needs: [{ resource: "report" }], arguments: expect.stringContaining(sha256), outcome: "ok" },
  ]);
});
