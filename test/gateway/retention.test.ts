import { existsSync, readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { savedFiles, textFile } from "../support/files.ts";
import { columnsWith, storeOf, WORD } from "../support/privacy.ts";
import { swept } from "../support/retention.ts";
import { openOffice } from "../support/schedules.ts";
import { png } from "../support/team.ts";
import { call, contentOf, openWorkshop, put, read, write } from "../support/workshop.ts";

const WRITING = [{ allow: "files.write", resource: "./*" }];
const count = (team, rows: string) => storeOf(team).one(`SELECT count(*) AS count FROM ${rows}`).count;
const later = (team, days: number) => swept(team, () => team.clock.advance(days * DAY_MS + HOUR_MS));

test("by default bookkeeping goes, each kind in its time, and what people said and sent stays", async () => {
  const loud = {
    description: "Print a lot",
    run: [process.execPath, "-e", "console.log('x'.repeat(25000))"],
  };
  const team = await openWorkshop({ actions: { loud }, permissions: [{ allow: "action.*" }] });
  const from = team.member;
  await team.ask({ from, text: "keep this", files: [textFile("kept.txt", "kept")] });
  await team.work({ from }, call("tool_call", { name: "action_loud", arguments: {} }), write("shared/a.md"));
  await team.decide();
  const results = join(team.ownFolder(from), "results");
  const [result] = readdirSync(results);
  utimesSync(put(results, "1-1.csv", "my own, with a name like a result's"), 1000, 1000);
  const copy = put(team.home.root, "foyer.db.format-3.bak", "");
  const said = [count(team, "messages"), count(team, "steps"), savedFiles(team)];

  const left = () => [
    ...[
      "changes",
      "receipts",
      "outbox WHERE kind = 'reply'",
      "turns WHERE result != ''",
      "audit",
      "waits",
      "outbox",
      "usage",
    ].filter((rows) => count(team, rows) > 0),
    ...[join(results, result), copy].filter(existsSync).map(() => "file"),
  ];
  await later(team, 29);
  expect(left()).toHaveLength(10);
  await later(team, 2);
  expect(left()).toEqual([
    "receipts",
    "outbox WHERE kind = 'reply'",
    "turns WHERE result != ''",
    "audit",
    "waits",
    "outbox",
    "usage",
  ]);
  expect(readdirSync(results)).toEqual(["1-1.csv"]);
  // A clean stop records that the channel has nothing to catch up on.
  await team.restart();
  await later(team, 60);
  expect(left()).toEqual(["audit", "waits", "outbox", "usage"]);
  await later(team, 275);
  expect(left()).toEqual(["usage"]);
  await later(team, 35);
  expect(left()).toEqual([]);

  expect([count(team, "messages"), count(team, "steps"), savedFiles(team)]).toEqual(said);
  await team.ask({ from, text: "still there?" });
  expect(team.model.requests.at(-1).raw).toContain("keep this");
});

test("attachments can go sooner than their messages", async () => {
  const team = await openWorkshop({ retention: { attachmentDays: 10 } });
  await team.ask({ from: team.member, text: "look", files: [png()] });
  await later(team, 9);
  expect(savedFiles(team)).toHaveLength(1);
  await later(team, 2);
  await team.restart();
  await team.ask({ from: team.member, text: "and now?" });
  expect([savedFiles(team), count(team, "attachments")]).toEqual([[], 1]);
  expect(team.model.requests.at(-1).raw).toContain("look");
});

test("a pending approval keeps its turn's records, and an undelivered message stays", async () => {
  const team = await openWorkshop({ permissions: WRITING });
  await team.work({ from: team.member }, write("own.md"), write("shared/a.md", "late"));
  team.platform.onSend = ({ chat }) => (chat === team.group ? "forbidden" : undefined);
  await team.tell({ from: team.guest, ...team.inGroup, text: "refused" });
  await team.settled();
  const store = storeOf(team);
  await store.write(() => {
    for (const change of [
      "audit SET at = 1",
      "usage SET at = 1",
      "turns SET ended_at = 1",
      "outbox SET settled_at = 1",
    ])
      store.run(`UPDATE ${change}`);
  });

  await swept(team, () => team.reconfigure({ retention: { undoDays: 1 } }));
  expect(["changes", "audit", "usage"].map((table) => count(team, table))).toEqual([1, 2, 1]);
  expect(team.gateway.status().undelivered).toHaveLength(1);
  await team.decide();
  expect([contentOf(team.shared, "a.md"), team.card(team.owner).text]).toEqual([
    "late",
    expect.stringMatching(/Approved/i),
  ]);
});

test("receipts stay for a channel that has yet to catch up, and a webhook's for a year", async () => {
  const team = await openWorkshop();
  const { receipts, store } = team.gateway.runtime.repos;
  const keys = ["away bot chat 1", "hook alerts 1", "other bot chat 1"];
  await store.write(() => {
    for (const key of keys) receipts.issue(key);
    receipts.cover("away bot", team.clock.now());
  });
  await later(team, 100);
  expect(keys.map((key) => receipts.has(key))).toEqual([true, true, false]);
  await later(team, 300);
  expect(keys.map((key) => receipts.has(key))).toEqual([true, false, false]);
});

test("finished schedules and old runs go with their turns, but for the last result of one that lives", async () => {
  const team = await openOffice();
  await team.ask({ from: team.member, text: "/remind in 20 minutes once" });
  const { id } = await team.api.call("createSchedule", {
    when: "0 9 1 1 *",
    kind: "prompt",
    text: "News?",
    to: [team.crew],
  });
  for (let run = 0; run < 3; run++) await team.runNow(id);
  await swept(team, () => team.pass(HOUR_MS));
  await later(team, 91);

  expect(await team.api.call("listSchedules", {})).toMatchObject([{ id }]);
  expect([count(team, "schedules"), count(team, "schedule_runs"), count(team, "schedule_posts")]).toEqual([
    1, 1, 1,
  ]);
  expect([count(team, "steps"), count(team, "messages WHERE text = 'Done.'")]).toEqual([0, 3]);
  await team.runNow(id);
  expect(await team.runs(id)).toMatchObject([{ state: "done" }, { state: "done" }]);
});

test("a conversation that was left by !new does not come back", async () => {
  const team = await openWorkshop();
  await team.ask({ from: team.member, text: WORD });
  await team.ask({ from: team.member, text: "!new" });
  await team.ask({ from: team.owner, text: "!new" });
  await later(team, 500);
  await team.ask({ from: team.member, text: "hello" });
  expect(team.model.requests.at(-1).raw).not.toContain(WORD);
});

test("after the audit log has gone, erasing still finds what was posted for someone", async () => {
  const team = await openOffice({ permissions: [{ allow: "chat.post" }] });
  await team.work(
    { from: team.member },
    call("tool_call", { name: "chat_post", arguments: { to: team.crew, text: WORD } }),
  );
  expect(team.texts(team.group).join()).toContain(WORD);
  await later(team, 500);
  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  expect(columnsWith(storeOf(team), WORD)).toEqual([]);
});

test("whatever refers to a table that is swept has an index, so that no deletion reads a whole table", async () => {
  const team = await openWorkshop();
  const unindexed = storeOf(team).all(
    `SELECT tables.name, keys."from" FROM pragma_table_list AS tables, pragma_foreign_key_list(tables.name) AS keys
     WHERE keys."table" IN ('turns', 'outbox', 'waits', 'conversations', 'sessions', 'messages', 'schedule_runs', 'audit')
       AND keys."from" NOT IN (
         SELECT name FROM pragma_table_info(tables.name) WHERE pk = 1
         UNION SELECT columns.name FROM pragma_index_list(tables.name) AS indexes, pragma_index_info(indexes.name) AS columns
               WHERE seqno = 0)`,
  );
  expect(unindexed).toEqual([]);
});

test("over a year of use, the database stops growing", async () => {
  const retention = { messageDays: 60, historyDays: 60, auditDays: 60, usageDays: 60 };
  const team = await openOffice({ retention, permissions: WRITING });
  const store = storeOf(team);
  const prose = "All work and no play. ".repeat(500);
  await team.api.call("createSchedule", {
    when: "every 15 days",
    kind: "prompt",
    text: "News?",
    to: [team.crew],
  });
  const tables = store.all(
    "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
  );

  const months = [];
  for (let month = 0; month < 12; month++) {
    const lastId = store.one("SELECT coalesce(max(id), 0) AS id FROM messages").id;
    await team.ask({ from: team.member, text: "!new" });
    await team.ask({ from: team.member, text: prose, files: [textFile("a.txt", prose)] });
    await team.work(
      { from: team.member },
      write("own.md", `${month} ${prose}`),
      read("own.md"),
      write("shared/a.md", prose),
    );
    await team.decide();
    await team.api.call("run", { instruction: prose });
    // The fake platforms date their messages by the real clock.
    await store.write(() =>
      store.run("UPDATE messages SET sent_at = ? WHERE id > ?", team.clock.now(), lastId),
    );
    await team.gateway.runtime.recall.index.catchUp();
    await later(team, 31);
    await team.rested();
    const rows = Object.fromEntries(tables.map(({ name }) => [name, count(team, name)]));
    months.push({ rows, files: savedFiles(team).length, bytes: statSync(store.path).size });
  }

  const [first, settled, last] = [months[0], months[5], months[11]];
  expect([last.rows, last.files]).toEqual([settled.rows, settled.files]);
  expect(settled.bytes - first.bytes).toBeGreaterThan(100_000);
  expect(last.bytes - settled.bytes).toBeLessThan(30_000);
});
