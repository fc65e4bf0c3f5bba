// Follows the README's chat, the tutorial and the jobs as they are written, with a scripted model.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { startGitHost } from "../fakes/git-host.ts";
import { startGitHub } from "../fakes/mcp/github.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { scratch } from "../runtime/shell/harness.ts";
import { mcp } from "../support/integrations.ts";
import { runFoyer } from "../support/process.ts";
import { needsSandbox } from "../support/sandbox.ts";
import { openOffice } from "../support/schedules.ts";
import { openTeam, PLATFORMS } from "../support/team.ts";
import { openOps } from "../support/watches.ts";
import { call, contentOf, openWorkshop, put, shell, write } from "../support/workshop.ts";

const TOKEN = "github_pat_0123456789";

/** Gives back text that the page has, so that the test fails when the page changes. */
function quoting(page: string) {
  return (text: string) => {
    expect(readFileSync(page, "utf8")).toContain(text);
    return text.replace("@Foyer ", "");
  };
}

function yamlOf(page: string) {
  return parse(/```yaml\n(.*?)```/s.exec(readFileSync(page, "utf8"))[1]);
}

/** Runs a command line of the manual. */
async function run(team, line: string, ...more: string[]) {
  const words = line.match(/(?:[^\s"]|"[^"]*")+/g).map((word) => word.replaceAll('"', ""));
  const { code, stdout, stderr } = await runFoyer(team.home, [...words.slice(1), ...more]);
  expect(code, stderr).toBe(0);
  return stdout;
}

/** Has the model make these calls, a step each, and then answer. */
function play(team, answer: string, ...calls: object[]) {
  team.model.script = () => (calls.length > 0 ? { calls: [calls.shift()] } : answer);
}

async function press(team, user, label: string, chat = team.group) {
  const before = JSON.stringify(team.platform.messages(chat));
  team.platform.press(
    user,
    team.platform.messages(chat).findLast(({ buttons }) => buttons.includes(label)),
    label,
  );
  await expect.poll(() => JSON.stringify(team.platform.messages(chat))).not.toBe(before);
  await team.settled();
}

async function addGroup(team, title: string): Promise<string> {
  const chat = team.platform.group(title, [team.owner, team.member]);
  await team.ask({ from: team.owner, chat, text: "!approve listen" });
  return chat;
}

test("the README's chat", async () => {
  const says = quoting("README.md");
  const team = await openWorkshop({}, {}, startSlack);
  put(team.shared, "plan.md", "Release: Wednesday\n");
  const edit = call("file_edit", { path: "shared/plan.md", old: "Wednesday", new: "Friday" });
  play(team, says("Done. The plan now says Friday."), edit);
  const card = await team.ask({
    from: team.member,
    ...team.inGroup,
    text: says("@Foyer put that in the release plan"),
  });
  for (const line of ["Allow writing plan.md for Max?", "-Release: Wednesday", "+Release: Friday"])
    expect(card.text).toContain(says(line));
  await press(team, team.owner, "Once");
  await expect.poll(() => contentOf(team.shared, "plan.md")).toBe("Release: Friday\n");
});

test.each(PLATFORMS)("the first hour on $name", async ({ start }) => {
  const says = quoting("docs/first-hour.md");
  const team = await openTeam(start, { group: null, channel: { owners: [], members: [] } });
  const { owner, member, group: chat } = team;
  await run(team, "foyer setup --starter-rules");
  const [claim] = /!claim \w+/.exec(await run(team, "foyer status"));
  await team.ask({ from: owner, text: claim });
  await team.ask({ from: owner, text: "hello" });

  await team.ask({ from: owner, chat, text: says("!approve listen people") });
  await team.ask({
    from: owner,
    chat,
    text: says("!remember shared: We release on Fridays, and Dana signs off."),
  });
  await team.ask({ from: member, chat, mention: true, text: says("@Foyer who signs off a release?") });
  expect(JSON.stringify(team.model.requests.at(-1))).toContain("Dana signs off");
  expect((await team.ask({ from: member, text: "hello" })).text).toBe("You said: hello");

  play(team, "Written.", write("shared/checklist.md", "- Test\n"));
  const card = await team.ask({
    from: owner,
    chat,
    mention: true,
    text: says("@Foyer write a release checklist to shared/checklist.md"),
  });
  await press(team, owner, "Once");
  const checklist = () => contentOf(team.home.root, "workspaces/default/files/shared/checklist.md");
  await expect.poll(checklist).toBe("- Test\n");
  await team.settled();
  await team.ask({ from: owner, chat, thread: card.thread, text: says("!undo") });
  expect(checklist()).toBeUndefined();
  await run(team, says("foyer open"));
});

test("a digest", async () => {
  const says = quoting("docs/jobs/digest.md");
  const team = await openOffice();
  team.clock.advance(Date.now() - team.clock.now());
  const [eng, , leads] = [
    await addGroup(team, "eng"),
    await addGroup(team, "support"),
    await addGroup(team, "leads"),
  ];
  await team.tell({ from: team.member, chat: eng, text: "We ship on Friday." });
  team.model.script = ({ question }) => `Decided: ${/ship on \w+/.exec(question)}`;
  await team.ask({ from: team.member, chat: eng, text: says("!digest") });
  expect(team.texts(eng).at(-1)).toContain("Decided: ship on Friday");

  const options = ['--set when="every Friday at 16"', "--set focus=customers", "--set folder=shared/digests"];
  const line = says("foyer recipes install team-digest --set groups=eng,support --set to=leads");
  await run(team, [line, ...options.map(says)].join(" "), "--yes");
  await team.pass(7 * DAY_MS);
  expect(team.texts(leads).at(-1)).toContain("Decided: ship on Friday");
});

test("a stand-up", async () => {
  const says = quoting("docs/jobs/stand-up.md");
  const team = await openOffice();
  const chat = await addGroup(team, "eng");
  await team.tell({ from: team.member, chat, text: "Morning" });
  const schedule = {
    when: "every weekday at 9",
    kind: "prompt",
    text: "Ask everyone.",
    allow: [{ scope: "people.ask" }],
  };
  play(team, "Set up.", mcp("schedule_create", schedule));
  await team.ask({
    from: team.member,
    chat,
    mention: true,
    text: says("@Foyer every weekday at 9, ask everyone here for their status, and sum up at 11"),
  });
  await press(team, team.owner, "Once", team.platform.direct(team.owner));
  await expect.poll(() => team.api.call("listSchedules", {})).toHaveLength(1);
  await team.settled();
  await team.api.call("deleteSchedule", { id: 1 });

  await run(
    team,
    says("foyer recipes install stand-up --set group=eng"),
    "--set",
    "wait=1 hour",
    "--set",
    "question=Status?",
    "--yes",
  );
  const { personId } = team.gateway.runtime.repos.people.find(team.address(team.member.id));
  play(
    team,
    "Max is blocked.",
    mcp("people_find"),
    mcp("people_ask", { people: [`person:${personId}`], question: "Status?", until: "in 2 hours" }),
  );
  await team.pass(HOUR_MS);
  await team.tell({ from: team.member, text: "!answer Blocked." });
  await expect.poll(() => team.texts(chat).at(-1)).toContain("Max is blocked.");
});

test("alerts", async () => {
  const says = quoting("docs/jobs/alerts.md");
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const team = await openOps({ mcp: { logs: { url: await startGitHub(TOKEN), headers } } });
  const chat = await addGroup(team, "ops");
  await run(team, says("foyer recipes install alert-triage --set chat=ops --set contains=FIRING"), "--yes");
  play(team, "The disk is full.", mcp("logs__search_issues"));
  await team.alert("[FIRING] disk", { chat });
  await team.rested();
  await press(team, team.owner, says("Always in this chat"), team.platform.direct(team.owner));
  await expect.poll(() => team.texts(chat)).toContain("The disk is full.");

  play(team, "It is full again.", mcp("logs__search_issues"));
  await team.alert("[FIRING] disk again", { chat });
  await team.rested();
  expect(team.texts(chat).at(-1)).toBe("It is full again.");
});

test("a handbook", async () => {
  const says = quoting("docs/jobs/handbook.md");
  const config = yamlOf("docs/jobs/handbook.md");
  config.folders.handbook.path = scratch();
  put(config.folders.handbook.path, "leave.md", "Everyone gets 28 days of leave.");
  const team = await openOps(config);
  team.model.script = (request) => /\d+ days of leave/.exec(JSON.stringify(request))?.[0] ?? "No idea.";
  const question = says("@Foyer how many days of leave do I get?");
  const answer = await team.ask({ from: team.member, ...team.inGroup, text: question });
  expect(answer.text).toBe("28 days of leave");

  await team.ask({
    from: team.owner,
    chat: team.group,
    text: says("!watch from people monitor: Answer from the handbook if you are sure."),
  });
  await press(team, team.owner, says("Switch on"));
  await team.tell({ from: team.guest, chat: team.group, text: "How much leave do we get?" });
  await team.rested();
  expect(team.texts(team.group).at(-1)).toContain("28 days of leave");
});

test("a coding job", async (context) => {
  await needsSandbox(context);
  const says = quoting("docs/jobs/coding.md");
  const host = await startGitHost({ "login.html": "Helo\n" });
  const { site } = yamlOf("docs/jobs/coding.md").folders;
  const folders = { site: { ...site, path: host.checkout, git: { ...site.git, url: host.settings.url } } };
  const team = await openWorkshop();
  put(team.home.root, ".env", `GIT_TOKEN=${host.settings.token}\n`);
  await team.reconfigure({ folders });
  await run(team, "foyer setup --starter-rules");
  const inputs = ["--set", `token=${TOKEN}`, "--set", `server=${await startGitHub(TOKEN)}`];
  await run(team, says("foyer recipes install pull-request --set folder=site"), ...inputs, "--yes");

  play(
    team,
    "Opened #8.",
    mcp("git_fetch", { folder: "site" }),
    shell("cd site && git switch -qc typo && echo Hello > login.html && git commit -qam Typo"),
    mcp("git_push", { folder: "site", branch: "typo" }),
    mcp("github-pulls__create_pull_request"),
  );
  const text = says("@Foyer fix the typo on the login page and open a pull request");
  await team.ask({ from: team.member, ...team.inGroup, text });
  expect(await team.decide()).toContain("Pushed 1 new commit");
  expect(await team.decide()).toContain("Opened #8");
});
