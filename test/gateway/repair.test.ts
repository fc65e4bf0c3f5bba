import { copyFileSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { repair } from "../../gateway/operations/backup/repair.ts";
import { checkBackup, restore } from "../../gateway/operations/backup/restore.ts";
import { IdLedger } from "../../runtime/core/people/id-ledger.ts";
import { isSearchIndex } from "../../runtime/core/store/damage.ts";
import { openStore } from "../../runtime/core/store/open.ts";
import { MIGRATIONS } from "../../runtime/schema/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { TestClock } from "../support/clock.ts";
import { scratchHome } from "../support/home.ts";
import { pagesOf, zeroPage, zeroPageOf } from "../support/pages.ts";
import { runFoyer } from "../support/process.ts";
import { seeded } from "../support/random.ts";
import { openTeam } from "../support/team.ts";
import { call, openWorkshop, put, read } from "../support/workshop.ts";

const SEED = Number(process.env.DAMAGE_SEED ?? 17);
const PAGES = Number(process.env.DAMAGE_PAGES ?? 20);
const databaseOf = (home) => join(home.root, "foyer.db");

/** Every row that is no part of a search index, as text, once the database has passed SQLite's checks. */
function rowsIn(path: string): Record<string, string[]> {
  const db = new Sqlite(path);
  expect([db.pragma("integrity_check", { simple: true }), db.pragma("foreign_key_check")]).toEqual([
    "ok",
    [],
  ]);
  const tables = db.prepare(
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
  );
  const rowsOf = (name) =>
    db
      .prepare(`SELECT * FROM ${name}`)
      .all()
      .map((row) => JSON.stringify(row));
  const names = tables
    .pluck()
    .all()
    .filter((name) => !isSearchIndex(name));
  const rows = Object.fromEntries(names.map((name) => [name, rowsOf(name)]));
  db.close();
  return rows;
}

describe("a home with rows in every table", () => {
  const original = scratchHome();
  let before: Record<string, string[]>;
  afterAll(original.remove);
  beforeAll(async () => {
    const fixture = join(import.meta.dirname, "../fixtures/format-15.tar.gz");
    await restore(original, fixture, { now: Date.now(), resume: true, confirmReplacing: null });
    const store = openStore(databaseOf(original), new TestClock(), MIGRATIONS);
    // Enough for trees of several levels, and for rows that run over many pages.
    await store.write(() => {
      const turn = store.one("SELECT id, conversation_id FROM turns");
      for (let count = 0; count < 300; count++) {
        const text = `${count} 字 `.repeat(count % 50 === 0 ? 2000 : 10);
        const entry = JSON.stringify({ role: "user", text, images: [] });
        store.run(
          "INSERT INTO steps (conversation_id, turn_id, entry) VALUES (?, ?, ?)",
          turn.conversation_id,
          turn.id,
          entry,
        );
        store.run(
          "INSERT INTO receipts VALUES (?, ?)",
          `a receipt with the number ${count}`,
          -(2 ** (count % 53)),
        );
      }
    });
    store.close();
    before = rowsIn(databaseOf(original));
  });

  async function repaired(spoil: (path: string) => void) {
    const home = scratchHome();
    onTestFinished(home.remove);
    const path = databaseOf(home);
    copyFileSync(databaseOf(original), path);
    spoil(path);
    const { lost, copy } = await repair(home, 0);
    const after = rowsIn(path);
    const changed = Object.keys(before).filter((table) => String(before[table]) !== String(after[table]));
    return { home, path, copy, lost, after, changed };
  }

  test.each([
    ["an index", (path) => zeroPageOf(path, "messages_by_time")],
    ["the search index", (path) => zeroPageOf(path, "chat_index_data")],
    ["the root of a table", (path) => zeroPageOf(path, "steps", "internal")],
    ["the record of ids", (path) => zeroPageOf(path, "sqlite_sequence")],
    ["the file's header", (path) => zeroPage(path, 1)],
  ])("a zeroed page in %s loses nothing", async (_, spoil) => {
    expect(await repaired(spoil)).toMatchObject({ lost: [], changed: [] });
  });

  test.each(["people", "accounts", "chats", "sessions", "conversations", "turns"])(
    "a zeroed page of %s costs no message, transcript or audit row",
    async (table) => {
      const { after, lost } = await repaired((path) => zeroPageOf(path, table));
      expect(lost[0]).toContain(table);
      for (const kept of ["messages", "steps", "audit"]) expect(after[kept].length).toBe(before[kept].length);
    },
  );

  test("chats that are made again keep their people, and a group is given no access", async () => {
    const { after } = await repaired((path) => zeroPageOf(path, "chats"));
    const [was, is] = [before, after].map(({ chats }) => chats.map((row) => JSON.parse(row)));
    expect(is).toMatchObject(
      was.map(({ id, address, person_id }) => ({
        id,
        address,
        person_id,
        mode: null,
        external: Number(!person_id),
      })),
    );
  });

  test("the zeroed end of a long step is found, which SQLite's check misses", async () => {
    const { lost } = await repaired((path) => {
      const overflow = pagesOf(path).filter(
        ({ name, pagetype }) => name === "steps" && pagetype === "overflow",
      );
      zeroPage(path, overflow.at(-1).pageno);
    });
    expect(lost).toEqual(["steps (1)"]);
  });

  test("a file that was cut short keeps its start", async () => {
    const { after } = await repaired((path) => truncateSync(path, readFileSync(path).length - 30_000));
    expect(after.people).toEqual(before.people);
  });

  test(`whichever page is zeroed, only what the repair names is gone (seed ${SEED})`, {
    timeout: 300_000,
  }, async () => {
    const random = seeded(SEED);
    const pages = pagesOf(databaseOf(original)).filter(({ pagetype }) => pagetype !== "overflow");
    for (let count = 0; count < PAGES && pages.length > 0; count++) {
      const [page] = pages.splice(Math.floor(random() * pages.length), 1);
      const { lost, after } = await repaired((path) => zeroPage(path, page.pageno));
      const shrunk = Object.keys(before).filter((table) => after[table].length < before[table].length);
      const named = lost.map((loss) => loss.split(" ")[0]);
      expect(named, JSON.stringify(page)).toEqual(expect.arrayContaining(shrunk));
      for (const table of ["messages", "steps", "grants", "tokens", "integration_accounts"])
        expect(
          after[table].filter((row) => !before[table].includes(row)),
          JSON.stringify(page),
        ).toEqual([]);
    }
  });

  test("no id is given out again when its row, its indexes and the record of ids are all lost", async () => {
    const { path } = await repaired((path) => {
      for (const folder of ["files/people/20500", "memory/chats/30500"])
        mkdirSync(join(path, "../workspaces/default", folder), { recursive: true });
      const pages = pagesOf(path).filter(({ name }) => /^(people|accounts|chats|sqlite_sequence)/.test(name));
      for (const { pageno } of pages) zeroPage(path, pageno);
    });
    const store = openStore(path, new TestClock(), MIGRATIONS);
    onTestFinished(() => store.close());
    const next = (table) => store.write(() => new IdLedger(store).issue(table, "a:b"));
    expect(await next("people")).toBeGreaterThan(20_500);
    expect(await next("chats")).toBeGreaterThan(30_500);
    expect(store.all("SELECT * FROM grants WHERE person_id IS NOT NULL")).toEqual([]);
  });

  test("a file with nothing to save is left as it is", async () => {
    const home = scratchHome();
    onTestFinished(home.remove);
    writeFileSync(databaseOf(home), "x".repeat(9000));
    await expect(repair(home, 0)).rejects.toThrow("foyer restore");
    expect(readFileSync(databaseOf(home), "utf8")).toBe("x".repeat(9000));
  });
});

test.each(["chat_index_data", "chat_index_config", "chat_index_progress", "memory_index_data"])(
  "a zeroed page of %s is mended while Foyer runs",
  async (table) => {
    const team = await openWorkshop();
    put(team.sharedMemory, "boat.md", "The boat is called Petrel.");
    await team.ask({ from: team.member, text: "The harbour opens at nine." });
    await team.api.call("reindex", {});
    await team.stop();
    zeroPageOf(databaseOf(team.home), table);
    await team.start();

    const searchBoth = () =>
      Promise.allSettled([
        team.gateway.runtime.recall.index.catchUp(),
        (async () => team.gateway.runtime.repos.store.all("SELECT rowid FROM chat_index('harbour')"))(),
        team.api.call("searchMemory", { q: "Petrel" }),
      ]);
    await searchBoth();
    await expect
      .poll(() => team.direct(team.owner).slice(1))
      .toEqual([expect.stringContaining("has been rebuilt")]);
    expect(await team.work({ from: team.member }, call("chat_search", { query: "harbour" }))).toEqual([
      expect.stringContaining("opens at nine"),
    ]);
    expect(await team.api.call("searchMemory", { q: "Petrel" })).toHaveLength(1);
    expect(team.gateway.status().problems).toEqual([]);
    expect(team.gateway.runtime.repos.store.all("PRAGMA integrity_check")).toEqual([
      { integrity_check: "ok" },
    ]);
  },
);

test("reindex mends a damaged index that nothing has come across", async () => {
  const team = await openTeam(startTelegram);
  await team.stop();
  zeroPageOf(databaseOf(team.home), "chat_index_docsize");
  await team.start();
  expect(await team.api.call("reindex", {})).toEqual({ files: 0, problems: [] });
});

test("a zeroed transcript is told, named by every command, saved around, and repaired", async () => {
  const team = await openWorkshop();
  const { home } = team;
  for (const word of ["first", "second", "third", "fourth"])
    await team.ask({ from: team.member, text: `${word} ${"and so on ".repeat(150)}` });
  await team.stop();
  expect((await runFoyer(home, ["repair"])).stdout).toContain("is whole");
  zeroPageOf(databaseOf(home), "steps");
  await team.start();

  await team.ask({ from: team.member, text: "Are you there?" });
  await expect
    .poll(() => team.direct(team.owner))
    .toContainEqual(expect.stringContaining("database is damaged, so"));
  expect(team.gateway.status().problems).toContainEqual(expect.stringContaining("foyer repair"));
  expect(
    team.log.splice(0).filter((line) => /"level":"error"/.test(line) && !line.includes("damaged")),
  ).toEqual([]);

  const file = join(home.root, "backups/saved.tar.gz");
  const [backup, exported, refused] = await Promise.all(
    [["backup", file], ["export", join(home.root, "backups/state.json")], ["repair"]].map((args) =>
      runFoyer(home, args),
    ),
  );
  expect(backup).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Saved in part: foyer.db.*steps \(\d\)/),
  });
  expect((await checkBackup(file)).left_out[0].path).toBe("foyer.db");
  expect(exported.stderr).toMatch(/database is damaged.*foyer repair/);
  expect(refused.stderr).toContain("already using");

  await team.stop();
  expect((await runFoyer(home, ["repair"])).stdout).toMatch(/repaired.*steps \(\d\)/);
  expect(readdirSync(home.root)).toContainEqual(expect.stringMatching(/^foyer\.db\.damaged-\w+\.bak$/));
  await team.start();
  await team.ask({ from: team.member, text: "And now?" });
  expect(team.model.requests.at(-1).raw).toContain("fourth and so on");
  expect(team.direct(team.owner).at(-1)).toMatch(/was repaired.*steps/);
  expect(team.gateway.status().problems).toEqual([]);
});

test.each(["people", "accounts", "chats", "sessions", "turns"])(
  "after a page of %s is lost and repaired, a member has their own files and a newcomer has none",
  async (table) => {
    const team = await openWorkshop({}, { channel: { members: "*" } });
    await team.ask({ from: team.member, text: "Hello" });
    await team.ask({ from: team.member, text: "Hello all", ...team.inGroup });
    put(team.ownFolder(team.member), "diary.md", "Dear diary");
    await team.stop();
    zeroPageOf(databaseOf(team.home), table);
    await repair(team.home, team.clock.now());
    await team.start();

    const readAs = async (who) => String(await team.work(who, read("diary.md")));
    expect(await readAs({ from: team.platform.user("Nina") })).toMatch(/no .*diary|not exist/i);
    expect(await readAs({ from: team.member, ...team.inGroup })).toMatch(/no .*diary|not exist/i);
    expect(await readAs({ from: team.member })).toContain("Dear diary");
  },
);
