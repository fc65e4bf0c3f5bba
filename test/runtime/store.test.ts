import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../runtime/core/clock.ts";
import { openStore } from "../../runtime/core/store/open.ts";
import { MIGRATIONS } from "../../runtime/schema/index.ts";
import { scratchHome } from "../support/home.ts";

const FIRST = { format: 1, sql: "CREATE TABLE notes (text TEXT NOT NULL)" };
const SECOND = { format: 2, sql: "ALTER TABLE notes ADD COLUMN author TEXT" };

function scratchDatabase(): string {
  const home = scratchHome();
  onTestFinished(home.remove);
  return join(home.root, "foyer.db");
}

async function withOneNote(path: string, migrations = [FIRST]) {
  const store = openStore(path, systemClock, migrations);
  await store.write(() => store.run("INSERT INTO notes (text) VALUES ('kept')"));
  store.close();
}

function inspect(path: string) {
  const db = new Sqlite(path, { readonly: true });
  const found = {
    format: db.pragma("user_version", { simple: true }),
    notes: db.prepare("SELECT * FROM notes").all(),
  };
  db.close();
  return found;
}

test("a commit waits for the disk, unless none of its writes needs that", async () => {
  const store = openStore(scratchDatabase(), systemClock, [FIRST]);
  const waits = () => store.get("SELECT synchronous = 2 AS is_so FROM pragma_synchronous").is_so === 1;
  const hasty = (work = waits) => store.write(work, { waitsForDisk: false });
  expect(store.get("PRAGMA journal_mode")).toEqual({ journal_mode: "wal" });

  expect([await store.write(waits), await hasty(), await store.write(waits)]).toEqual([true, false, true]);
  expect(await Promise.all([hasty(), store.write(waits)])).toEqual([true, true]);
  await expect(hasty(() => store.run("NONSENSE"))).rejects.toThrow();
  expect(await store.write(waits)).toBe(true);
  store.close();
});

test("a migration is preceded by a copy", async () => {
  const path = scratchDatabase();
  await withOneNote(path);
  expect(existsSync(`${path}.format-0.bak`)).toBe(false);
  openStore(path, systemClock, [FIRST, SECOND]).close();

  expect(inspect(path)).toEqual({ format: 2, notes: [{ text: "kept", author: null }] });
  expect(inspect(`${path}.format-1.bak`)).toEqual({ format: 1, notes: [{ text: "kept" }] });
});

test("a migration that fails leaves nothing of itself", async () => {
  const path = scratchDatabase();
  await withOneNote(path);
  expect(() =>
    openStore(path, systemClock, [FIRST, { format: 2, sql: `${SECOND.sql}; DELETE FROM notes; NONSENSE` }]),
  ).toThrow("syntax error");
  expect(inspect(path)).toEqual({ format: 1, notes: [{ text: "kept" }] });
});

test("a database from a newer release is refused untouched", async () => {
  const path = scratchDatabase();
  await withOneNote(path, [FIRST, SECOND]);
  const before = readFileSync(path);

  expect(() => openStore(path, systemClock, [FIRST])).toThrow(/newer Foyer.*Upgrade/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("a file that is no database is refused untouched", () => {
  const path = scratchDatabase();
  writeFileSync(path, "my notes ".repeat(100));
  expect(() => openStore(path, systemClock, MIGRATIONS)).toThrow("foyer repair");
  expect(readFileSync(path, "utf8")).toBe("my notes ".repeat(100));
});

test("writes that arrive together share a commit, and one that throws is undone alone", async () => {
  const path = scratchDatabase();
  const store = openStore(path, systemClock, [FIRST]);
  const seenByOthers: number[] = [];
  const effects: string[] = [];
  const add = (text: string) =>
    store.write(() => {
      seenByOthers.push(inspect(path).notes.length);
      store.run("INSERT INTO notes VALUES (?)", text);
      store.afterCommit(() => effects.push(text));
      if (text === "bad") throw new Error("no");
    });

  const results = await Promise.allSettled(["a", "bad", "b"].map(add));
  store.close();
  expect(results.map((result) => result.status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(seenByOthers).toEqual([0, 0, 0]);
  expect(effects).toEqual(["a", "b"]);
  expect(inspect(path).notes).toEqual([{ text: "a" }, { text: "b" }]);
});

test("a write that throws with a commit to itself leaves nothing, and the next one works", async () => {
  const path = scratchDatabase();
  const store = openStore(path, systemClock, [FIRST]);
  const effects: string[] = [];
  const failing = store.write(() => {
    store.run("INSERT INTO notes VALUES ('bad')");
    store.afterCommit(() => effects.push("bad"));
    throw new Error("no");
  });
  await expect(failing).rejects.toThrow(/^no$/);
  await store.write(() => store.run("INSERT INTO notes VALUES ('good')"));
  expect([store.problem, effects]).toEqual([undefined, []]);
  store.close();
  expect(inspect(path).notes).toEqual([{ text: "good" }]);
});

test("a database from before the first release is refused untouched", async () => {
  const path = scratchDatabase();
  await withOneNote(path, [FIRST]);
  const before = readFileSync(path);

  expect(() => openStore(path, systemClock, MIGRATIONS)).toThrow(/before Foyer's first release.*untouched/);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("a planned write misses nothing: others wait for it, while reads go on", async () => {
  const path = scratchDatabase();
  await withOneNote(path);
  const store = openStore(path, systemClock, [FIRST]);
  onTestFinished(() => store.close());
  const add = (text: string) => store.write(() => store.run("INSERT INTO notes VALUES (?)", text));
  const writes = [add("before")];

  await store.aside((side) =>
    store.writePlanned(
      async () => {
        writes.push(add("meanwhile"));
        const notes = await side.all("SELECT text FROM notes");
        expect(store.all("SELECT text FROM notes")).toEqual(notes);
        return notes.length;
      },
      (count) => store.run("UPDATE notes SET text = text || ?", `, one of ${count}`),
    ),
  );
  await Promise.all(writes);
  expect(inspect(path).notes).toEqual(
    ["kept, one of 2", "before, one of 2", "meanwhile"].map((text) => ({ text })),
  );
});

test("writes go on after a plan that failed, and none is lost to a rewrite", async () => {
  const path = scratchDatabase();
  const store = openStore(path, systemClock, [FIRST]);
  onTestFinished(() => store.close());
  const failing = store.aside((side) =>
    store.writePlanned(
      () => side.all("SELECT * FROM nowhere"),
      () => {},
    ),
  );
  await expect(failing).rejects.toThrow("no such table");

  let [written, isRewritten] = [0, false];
  const rewriting = store.rewrite().finally(() => {
    isRewritten = true;
  });
  for (; !isRewritten; written++) await store.write(() => store.run("INSERT INTO notes VALUES ('a')"));
  await rewriting;
  expect(inspect(path).notes).toHaveLength(written);
});

test("a write on the side is made whole or not at all, and others wait for it", async () => {
  const store = openStore(scratchDatabase(), systemClock, [FIRST]);
  onTestFinished(() => store.close());
  const add = (text) => store.write(() => store.run("INSERT INTO notes (text) VALUES (?)", text));
  await add("old");

  const failing = store.writeAside(["DELETE FROM notes", "INSERT INTO notes (text) VALUES (NULL)"]);
  await expect(failing).rejects.toThrow("NOT NULL");
  expect(store.all("SELECT text FROM notes")).toEqual([{ text: "old" }]);

  await Promise.all([store.writeAside(["DELETE FROM notes"]), add("new")]);
  expect(store.all("SELECT text FROM notes")).toEqual([{ text: "new" }]);
});
