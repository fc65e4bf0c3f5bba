import fc from "fast-check";
import { expect, test } from "vitest";
import { rank } from "../../runtime/core/search/rank.ts";
import { mcp, program, search, UNRULY } from "../support/integrations.ts";
import { call, openWorkshop } from "../support/workshop.ts";

const firstOf = (result: string) => JSON.parse(result.split("\n")[0]).name;
const servicesIn = (result: string) => [...result.matchAll(/\{"name": "(.+?)"\}/g)].map(([, id]) => id);

test("every tool that is not listed has Chinese search words, which no model is sent", async () => {
  const team = await openWorkshop();
  const unlisted = team.gateway.runtime.tools.all().filter(({ everyday }) => !everyday);
  expect(unlisted.filter(({ keywords = "" }) => !/\p{Script=Han}/u.test(keywords))).toEqual([]);

  const wanted = {
    明天早上九点提醒我开会: "schedule_remind",
    取消那个定时任务: "schedule_control",
    看看昨天的聊天记录: "chat_read",
    把这个流程保存成技能: "skill_propose",
    画个柱状图: "chart_create",
    "cancelling reminders": "schedule_control",
  };
  const results = await team.work({ from: team.member }, ...Object.keys(wanted).map(search));
  expect(results.map(firstOf)).toEqual(Object.values(wanted));
  expect(results.join()).not.toMatch(/keywords|柱状图/);
});

test("a service of the catalogue is named by what it does, to those who may add it and have none like it", async () => {
  const team = await openWorkshop();
  const suggested = async (who, ...queries: string[]) =>
    (await team.work(who, ...queries.map(search))).map(servicesIn);
  expect(await suggested({ from: team.member }, "send an email", "日历", "jira", "plot a graph")).toEqual([
    ["gmail"],
    expect.arrayContaining(["google-calendar", "dingtalk-calendar"]),
    ["atlassian"],
    [],
  ]);
  expect(await suggested({ from: team.guest, ...team.inGroup }, "send an email")).toEqual([[]]);

  await team.reconfigure({ mcp: { calendly: program(UNRULY) }, permissions: [{ deny: "mcp.gmail.*" }] });
  expect(await suggested({ from: team.member }, "send an email", "日历")).toEqual([[], []]);
});

test("a name is found by its parts, and any query gives a ranking", async () => {
  const items = [{ name: "crm__getUserInfo" }, { name: "crm__list-deals" }];
  expect(await rank(items, "users")).toMatchObject([{ item: items[0] }]);
  expect(await rank(items, "deal")).toMatchObject([{ item: items[1] }]);
  const pieces = fc.oneof(
    fc.constantFrom('"', "*", "(", " AND ", "name:", "\0", "提醒", "\u0301"),
    fc.string(),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(pieces), async (query) => Array.isArray(await rank(items, query.join("")))),
  );
});

test("null for an optional argument is taken as absent, and a bad tool_call gives the schema", async () => {
  const team = await openWorkshop({ permissions: [{ allow: "*" }] });
  const chart = { type: "bar", title: null, labels: ["a", "b"], series: [{ name: null, values: [1, null] }] };
  const [listed, drawn, required, missing] = await team.work(
    { from: team.member },
    call("file_list", { path: null }),
    mcp("chart_create", { path: "chart.png", ...chart }),
    call("file_read", { path: null }),
    mcp("schedule_remind"),
  );
  expect(listed).toContain("shared/");
  expect(drawn).toMatch(/^Created chart\.png/);
  expect(required).toMatch(/^Invalid arguments.*received null\s+→ at path$/s);
  expect(JSON.parse(missing.split("The tool's schema: ")[1])).toMatchObject({ required: ["sentence"] });

  await team.reconfigure({ permissions: [{ deny: "schedules.*" }] });
  expect(await team.work({ from: team.member }, mcp("schedule_remind"))).toEqual([
    expect.stringMatching(/^Invalid arguments[^{]*$/),
  ]);
});
