import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderOf, REPORT, skillText, under } from "../runtime/skills/support.ts";
import { needsSandbox } from "../support/sandbox.ts";
import { call, contentOf, openWorkshop, put, read, shell, write } from "../support/workshop.ts";

const EVERYTHING = { permissions: [{ allow: "*" }] };
const EXTERNAL = { group: { mode: "mention", external: true } };

async function openWith(files = {}, config = {}, options = {}) {
  const team = await openWorkshop(config, options);
  return Object.assign(team, {
    skills: folderOf(files, join(team.home.root, "workspaces/default/skills")),
    async prompt(who = { from: team.member }) {
      await team.ask({ ...who, text: "hi" });
      return team.model.requests.at(-1).system;
    },
  });
}

test("the prompt follows the folder without a restart, and holds only names and descriptions", async () => {
  const team = await openWith();
  const bare = await team.prompt();
  expect(bare).not.toMatch(/SKILL\.md|^- /m);

  put(team.skills, "export/SKILL.md", skillText("export", "Use when: exporting", "Press the zorkmid."));
  put(team.skills, "broken/SKILL.md", "");
  const prompt = await team.prompt();
  expect(prompt).toMatch(/\n- export: Use when: exporting$/);
  expect(prompt).not.toMatch(/zorkmid|broken/);
  expect(await team.prompt({ from: team.guest, ...team.inGroup })).toBe(prompt);

  expect((await team.ask({ from: team.member, text: "/skills" })).text).toMatch(
    /• export: Use when: exporting$/,
  );
  expect((await team.ask({ from: team.owner, text: "/skills" })).text).toContain("cannot be read: 1");
  expect(team.gateway.runtime.skills.library.problems()).toEqual([
    expect.stringMatching(/broken .* is empty/),
  ]);

  put(team.skills, "export/SKILL.md", skillText("export", "Edited by hand"));
  expect(await team.prompt()).toContain("- export: Edited by hand");
  rmSync(team.skills, { recursive: true });
  expect(await team.prompt()).toBe(bare);
});

test("a skill's files are read on demand, its scripts run, and no rule lets a tool change them", async (context) => {
  await needsSandbox(context);
  const team = await openWith(under("report", REPORT), EVERYTHING);
  const results = await team.work(
    { from: team.member },
    read("skills/report/references/style.md"),
    shell("sh skills/report/scripts/sum.sh 2 3"),
    write("skills/report/SKILL.md"),
    shell("echo new > skills/report/SKILL.md"),
    shell("mkdir skills/other"),
    shell("true", { folder: "skills", write: true }),
  );

  const refused = expect.stringMatching(/read-only/i);
  expect(results).toEqual(["Be brief.", "5", refused, refused, refused, refused]);
  expect(contentOf(team.skills, "report/SKILL.md")).toBe(REPORT["SKILL.md"]);
});

test.for([
  ["is disabled", { enabled: false }],
  ["is restricted to another chat", { chats: ["local:owner"] }],
])("a skill that %s reaches a turn in no way", async ([, change], context) => {
  await needsSandbox(context);
  const secret = skillText("payroll", "Pays in zorkmids");
  const team = await openWith({ ...under("report", REPORT), "payroll/SKILL.md": secret }, EVERYTHING);
  symlinkSync("../payroll", join(team.skills, "report/beside"));
  await team.api.call("changeSkill", { name: "payroll", ...change });
  // An installation that was killed leaves its draft.
  put(team.skills, ".incoming-abc123/SKILL.md", secret);
  await team.restart();
  expect(contentOf(team.skills, ".incoming-abc123/SKILL.md")).toBeUndefined();

  const lookups = [
    call("file_list", { path: "skills" }),
    call("file_search", { query: "pays", path: "skills" }),
    shell("ls -a skills; grep -rh Pays skills"),
    read("skills/payroll/SKILL.md"),
    read("skills/report/../payroll/SKILL.md"),
    read("skills/report/beside/SKILL.md"),
    shell("cat skills/report/beside/SKILL.md", { folder: "skills" }),
    call("file_send", { path: "skills/payroll/SKILL.md" }),
  ];
  const results = await team.work({ from: team.member }, ...lookups);
  await team.ask({ from: team.member, text: "/skills" });
  expect(results[0]).toBe("report/");
  expect(results.slice(0, 3).join()).not.toContain("payroll");
  expect(JSON.stringify([team.model.requests, team.platform.messages()])).not.toContain("zorkmids");

  await team.api.call("changeSkill", {
    name: "payroll",
    enabled: true,
    chats: [team.address(team.member.id)],
  });
  for (const result of await team.work({ from: team.member }, ...lookups.slice(1, -1)))
    expect(result, "once it is the member's, the same calls find it").toContain("zorkmids");
});

test("an external group has only the skills that name it", async () => {
  const team = await openWith({ "a/SKILL.md": skillText("a"), "b/SKILL.md": skillText("b") }, {}, EXTERNAL);
  const outsider = { from: team.guest, ...team.inGroup };
  expect(await team.prompt(outsider)).not.toMatch(/SKILL\.md|^- /m);
  expect((await team.ask({ ...outsider, text: "/skills" })).text).toContain("no skills");

  await team.api.call("changeSkill", { name: "b", chats: ["internal", team.address(team.group)] });
  expect((await team.prompt(outsider)).match(/About \w/g)).toEqual(["About b"]);
  expect((await team.prompt()).match(/About \w/g)).toEqual(["About a", "About b"]);
  expect(await team.work(outsider, read("skills/a/SKILL.md"), read("skills/c/SKILL.md"))).toEqual([
    "skills/a is not available in this chat.",
    "skills/c is not available in this chat.",
  ]);
});

describe("skill_propose", () => {
  const propose = (more = {}) =>
    call("skill_propose", {
      name: "Weekly Report",
      description: "Use when: it's Friday",
      instructions: "Add up.",
      ...more,
    });

  test("is found by search, asked of an owner with all of its text, and can be undone", async () => {
    const team = await openWith();
    const [found] = await team.work({ from: team.member }, call("tool_search", { query: "save a skill" }));
    expect(found).toContain("skill_propose");

    await team.work(
      { from: team.member },
      propose({ files: [{ path: "scripts/add.sh", content: "echo 5" }] }),
    );
    const card = team.card(team.owner).text;
    for (const part of [
      "Every chat in this workspace",
      "Use when: it's Friday",
      "+Add up.",
      "scripts/add.sh",
      "+echo 5",
    ])
      expect(card).toContain(part);
    expect(existsSync(team.skills)).toBe(false);

    expect(await team.decide()).toContain("Saved the skill weekly-report");
    expect(await team.prompt({ from: team.owner })).toContain("- weekly-report: Use when: it's Friday");
    expect(contentOf(team.skills, "weekly-report/scripts/add.sh")).toBe("echo 5");

    expect((await team.ask({ from: team.member, text: "/undo" })).text).toContain(
      "Removed skills/weekly-report/SKILL.md",
    );
    expect(await team.api.call("listSkills", {})).toEqual([]);
  });

  test("updates a skill that the chat has, but not over an edit made while it waited", async () => {
    const team = await openWith({ "weekly-report/SKILL.md": skillText("weekly-report") });
    await team.work({ from: team.member }, propose());
    expect(team.card(team.owner).text).toContain("replaces the old file");
    put(team.skills, "weekly-report/SKILL.md", "Edited by hand");
    expect(await team.decide()).toContain("has changed since it was approved");

    await team.work({ from: team.member }, propose());
    expect(await team.decide()).toContain("Updated");
    await team.ask({ from: team.member, text: "/undo" });
    expect(contentOf(team.skills, "weekly-report/SKILL.md")).toBe("Edited by hand");
  });

  test("writes neither outside its folder nor over a skill that the chat does not have", async () => {
    const team = await openWith({ "weekly-report/SKILL.md": "Hidden" }, EVERYTHING);
    await team.api.call("changeSkill", { name: "weekly-report", enabled: false });
    const withFile = (path: string) => propose({ name: "other", files: [{ path, content: "x" }] });

    expect(
      await team.work(
        { from: team.member },
        propose(),
        ...["../weekly-report/SKILL.md", "skill.md", ".git/config"].map(withFile),
      ),
    ).toEqual(
      ["is taken", "no plain path", "Two things", "cannot be part"].map((cause) =>
        expect.stringContaining(cause),
      ),
    );
    expect(await team.api.call("listSkills", {})).toMatchObject([{ description: "Hidden" }]);
  });
});
