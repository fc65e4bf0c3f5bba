import { expect, test } from "vitest";
import { inspect, isGone, openCompanion, shows } from "../../support/browser.ts";
import { openOffice } from "../../support/schedules.ts";
import { put, read, write } from "../../support/workshop.ts";

test("an owner follows a task from its question to its rating, searches, and stops what waits", async (context) => {
  const team = await openOffice();
  const page = await openCompanion(context, team, { at: "/activity" });
  await shows(page.getByText("No task has ended yet"));
  await inspect(page, "activity-empty");

  put(team.shared, "plan.md", "Ship on Friday");
  await team.ask({ from: team.member, text: "a private matter" });
  await team.ask({ from: team.guest, ...team.inGroup, text: "<b>Where</b> are the release notes?" });
  await team.work({ from: team.member, ...team.inGroup }, read("shared/plan.md"), write("shared/notes.md"));
  await team.decide();
  team.platform.react(team.guest, team.platform.messages(team.group).at(-1), "👎");
  await team.work({ from: team.member, ...team.inGroup }, write("shared/other.md"));
  await shows(page.getByText("Waiting for approval of writing other.md"));
  await shows(page.getByText("<b>Where</b> are"));
  expect(await page.getByText("private matter").count()).toBe(0);
  await page.getByRole("button", { name: "Filters" }).click();
  await inspect(page, "activity");

  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByRole("button", { name: "Stop the task" }).click();
  await isGone(page.getByText("Running or waiting now"));
  expect(await team.pending()).toEqual([]);

  await page.getByLabel("Search the tasks").fill("release");
  await isGone(page.getByText("job 0"));
  await page.getByLabel("Asked by").selectOption({ label: "Max" });
  await page.getByRole("button", { name: "Show all tasks" }).click();
  await page.getByRole("radio", { name: "Marked down" }).check();
  await isGone(page.getByText("release notes"));
  await page.getByRole("link", { name: "job 0" }).click();
  await page.getByRole("button", { name: "plan.md" }).click();
  await shows(page.getByText("Ship on Friday"));
  await shows(page.getByText("Gus marked it down"));
  await inspect(page, "activity-task");
  await page.getByRole("link", { name: "All tasks" }).click();
  expect(await page.getByRole("radio", { name: "Marked down" }).isChecked()).toBe(true);
});

test("a member sees their own tasks, and no other by its address", async (context) => {
  const team = await openOffice();
  await team.ask({ from: team.guest, ...team.inGroup, text: "from Gus" });
  await team.ask({ from: team.member, text: "from Max" });
  const page = await openCompanion(context, team, { at: "/activity", as: team.member });
  await shows(page.getByRole("link", { name: "from Max" }));
  expect(await page.getByText("from Gus").count()).toBe(0);
  await inspect(page, "activity-member");

  const [{ id }] = await team.api.call("listActivity", {});
  await page.goto(`${team.gateway.url}/#/activity/${id}`);
  await shows(page.getByText("There is no such task"));
});

test("the report leads to what was marked down, and one click makes it weekly", async (context) => {
  const team = await openOffice();
  const page = await openCompanion(context, team, { at: "/report" });
  await shows(page.getByText("Nobody asked Foyer"));
  await shows(page.getByLabel("Where it goes"));
  await inspect(page, "report-empty");
  await page.getByRole("button", { name: "Send it every week" }).dblclick();
  await shows(page.getByText("Goes to Olga"));
  expect(await team.api.call("listSchedules", {})).toMatchObject([{ kind: "report", cron: "0 9 * * 1" }]);

  team.platform.react(
    team.member,
    await team.ask({ from: team.member, ...team.inGroup, text: "Who is on call?" }),
    "👎",
  );
  await expect.poll(async () => (await team.api.call("getReport", {})).marked_down).toBe(1);
  await page.getByRole("radio", { name: "30 days" }).check();
  await shows(page.getByText("What people marked down"));
  await inspect(page, "report");
  await page.getByRole("link", { name: "Who is on call?" }).click();
  await shows(page.getByText("Max marked it down"));
});
