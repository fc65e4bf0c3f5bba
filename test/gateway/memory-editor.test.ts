import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signedIn } from "../support/devices.ts";
import { groupOf, statusOf } from "../support/knowledge.ts";
import { issue } from "../support/tokens.ts";
import { call, contentOf, openWorkshop, put } from "../support/workshop.ts";

/** Opens an entry and saves what `change` makes of its text. */
async function edit(api, name: string, change: (text: string) => string, where = {}) {
  const { text, version } = await api.call("openMemoryFile", { name, ...where });
  return api.call("saveMemoryFile", { name, version, text: change(text), ...where });
}

const namesIn = async (api, input = {}) =>
  (await api.call("browseMemory", input)).items.map(({ name }) => name);

test("a save or a removal applies only to the version that was read", async () => {
  const team = await openWorkshop();
  const api = await signedIn(team, team.member);
  const [folder, name] = [team.ownMemory(team.member), "notes.md"];
  const save = (version, text = "mine") => statusOf(api.call("saveMemoryFile", { name, version, text }));
  put(folder, name, "first");
  const { version } = await api.call("openMemoryFile", { name });

  put(folder, name, "second");
  expect([await save(version), await save(null)]).toEqual([409, 409]);
  expect(await statusOf(api.call("deleteMemoryFile", { name, version }))).toBe(409);
  expect(contentOf(folder, name)).toBe("second");

  const { version: second } = await api.call("openMemoryFile", { name });
  const race = await Promise.all(["a", "b", "c"].map((text) => save(second, text)));
  expect(race.toSorted()).toEqual([200, 409, 409]);
  expect(contentOf(folder, name)).toBe("abc"[race.indexOf(200)]);

  const { version: last } = await api.call("openMemoryFile", { name });
  rmSync(join(folder, name));
  expect([await save(last), contentOf(folder, name)]).toEqual([409, undefined]);
  expect(await save(null, "x".repeat(2_100_000))).toBe(400);
});

test("a member's change to shared memory waits, and is void if another came first", async () => {
  const team = await openWorkshop();
  const api = await signedIn(team, team.member);
  const held = () => contentOf(team.sharedMemory, "rota.md");
  put(team.sharedMemory, "rota.md", "Monday\r\n");
  expect(await api.call("openMemoryFile", { name: "shared/rota.md" })).toMatchObject({ saving: "asked" });

  const { approval_id } = await edit(api, "shared/rota.md", () => "Tuesday\n");
  expect(await team.pending()).toMatchObject([
    { id: approval_id, scope: "memory.write", detail: expect.stringContaining("-Monday\n+Tuesday") },
  ]);
  expect(held()).toBe("Monday\r\n");
  await team.decide();
  expect(held()).toBe("Tuesday\r\n");

  const late = await edit(api, "shared/rota.md", () => "Wednesday\n");
  const { version } = await api.call("openMemoryFile", { name: "shared/rota.md" });
  await api.call("deleteMemoryFile", { name: "shared/rota.md", version });
  put(team.sharedMemory, "rota.md", "Friday\n");
  await team.decide();
  await team.decide();
  expect(held()).toBe("Friday\n");
  const { result } = await api.call("getApproval", { id: late.approval_id });
  expect(result).toMatchObject({ status: "failed", text: expect.stringContaining("has been changed") });

  await team.reconfigure({ permissions: [{ deny: "memory.write", resource: "shared/*" }] });
  expect(await statusOf(edit(api, "shared/rota.md", () => "Never"))).toBe(403);
  expect(await statusOf(edit(team.api, "shared/rota.md", () => "Never"))).toBe(403);
  expect(
    await team.work({ from: team.member }, call("memory_edit", { name: "a.md", version: null, text: "x" })),
  ).toEqual([expect.stringContaining("There is no tool")]);
});

test("each person sees their own and the shared memory, and only an owner a group's", async () => {
  const team = await openWorkshop({ permissions: [{ deny: "memory.read", resource: "shared/hr/*" }] });
  const [olga, max] = [await signedIn(team, team.owner), await signedIn(team, team.member)];
  const { id: group, folder } = await groupOf(team);
  const maxsChat = team.gateway.runtime.repos.chats.directWith(team.address(team.member.id)).id;
  const diary = put(team.ownMemory(team.owner), "diary.md", "quince of Olga");
  put(team.ownMemory(team.member), "list.md", "quince of Max");
  put(folder("memory"), "plan.md", "quince of the group");
  put(team.sharedMemory, "hr/pay.md", "quince of HR");
  put(team.sharedMemory, "jam/recipe.md", "quince for all");
  symlinkSync(diary, join(team.ownMemory(team.member), "link.md"));
  await team.api.call("reindex", {});
  const found = async (api, where = {}) =>
    (await api.call("searchMemory", { q: "quince", ...where })).map(({ name }) => name).sort();

  expect((await max.call("listPlaces", {})).map(({ kind }) => kind)).toEqual(["own", "shared"]);
  expect((await olga.call("listPlaces", {})).at(-1)).toEqual({
    kind: "group",
    title: "Crew",
    path: "",
    group,
  });
  expect([
    await namesIn(olga),
    await namesIn(olga, { group }),
    await namesIn(max, { folder: "shared/" }),
  ]).toEqual([["diary.md"], ["plan.md"], ["shared/jam/"]]);
  expect(await found(max)).toEqual(["list.md", "shared/jam/recipe.md"]);
  expect(await found(olga, { group })).toEqual(["plan.md", "shared/jam/recipe.md"]);
  expect(await namesIn(max, { folder: "shared/hr/" })).toEqual([]);

  const open = (name) => statusOf(max.call("openMemoryFile", { name }));
  expect([await open("shared/hr/pay.md"), await open("link.md"), await open("../1/diary.md")]).toEqual([
    403, 400, 400,
  ]);
  expect(await statusOf(namesIn(max, { folder: "../" }))).toBe(400);
  const program = (await issue(team, ["*"])).api;
  const requests = {
    browseMemory: {},
    openMemoryFile: { name: "plan.md" },
    saveMemoryFile: { name: "new.md", version: null, text: "x" },
    deleteMemoryFile: { name: "plan.md", version: "x" },
  };
  for (const [name, input] of Object.entries({ ...requests, searchMemory: {} })) {
    expect(await statusOf(max.call(name, { ...input, group })), name).toBe(404);
    expect(await statusOf(olga.call(name, { ...input, group: maxsChat })), name).toBe(404);
  }
  for (const [name, input] of Object.entries(requests))
    expect(await statusOf(program.call(name, input)), name).toBe(403);

  await edit(olga, "plan.md", () => "the new plan", { group });
  await edit(max, "list.md", () => "a private thought");
  expect(contentOf(folder("memory"), "plan.md")).toBe("the new plan");
  const rows = await team.api.call("listAudit", { tool: "memory_edit" });
  expect(rows).toMatchObject([
    { asker: { name: "Max" }, private: true, decision: "allowed", outcome: "ok" },
    { asker: { name: "Olga" }, chat: { title: "Crew" }, outcome: "ok" },
  ]);
  expect(JSON.stringify(rows)).not.toContain("private thought");
  expect(await max.call("saveMemory", { text: "a fact" })).toMatchObject({ text: "a fact", author: "Max" });
});

test("the tree is paged, with folders first and each entry once", async () => {
  const team = await openWorkshop();
  const names = ["a/", "b_%/", ...Array.from({ length: 9 }, (_, index) => `${index}.md`)];
  for (const name of names)
    put(team.sharedMemory, name.replace(/\/$/, "/deep/x.md"), `# About ${name}\nmore`);
  await team.api.call("reindex", {});

  for (const limit of [1, 4]) {
    const items = [];
    for (let offset = 0; offset !== null; ) {
      const page = await team.api.call("browseMemory", { folder: "shared/", offset, limit });
      items.push(...page.items);
      offset = page.next;
    }
    expect(items.slice(0, 2).map(({ name }) => name)).toEqual(["shared/a/", "shared/b_%/"]);
    expect(
      items
        .slice(2)
        .map(({ title }) => title)
        .sort(),
    ).toEqual(names.slice(2).map((name) => `About ${name}`));
  }
  expect(await namesIn(team.api, { folder: "shared/b_%/" })).toEqual(["shared/b_%/deep/"]);
});

test("a file keeps its encoding, its mark, its line ends and its front matter", async () => {
  const team = await openWorkshop();
  const text = "---\n# mine\ntags:\n  - café\nauthor: Oma\n---\n\nIt costs 5 €.  \n\n";
  const windows = (text) => text.replaceAll("\n", "\r\n");
  const forms = {
    plain: (text) => Buffer.from(text),
    marked: (text) => Buffer.from(`\ufeff${windows(text)}`),
    mixed: (text) => Buffer.from(text.replace("\n", "\r\n")),
    mac: (text) => Buffer.from(text.replaceAll("\n", "\r")),
    little: (text) => Buffer.from(`\ufeff${windows(text)}`, "utf16le"),
    big: (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    unmarked: (text) => Buffer.from(text, "utf16le"),
    western: (text) => Buffer.from(windows(text).replace("€", "\x80"), "latin1"),
  };
  for (const [form, encode] of Object.entries(forms)) {
    const file = put(team.sharedMemory, `${form}.md`, encode(text));
    expect(await team.api.call("openMemoryFile", { name: `shared/${form}.md` }), form).toMatchObject({
      text,
    });
    await edit(team.api, `shared/${form}.md`, (old) => `${old}Grüße\n`);
    expect(readFileSync(file), form).toEqual(encode(`${text}Grüße\n`));
  }

  await edit(team.api, "shared/western.md", () => "€ 你好\n");
  expect(contentOf(team.sharedMemory, "western.md")).toBe("\ufeff€ 你好\r\n");
  const gbk = Buffer.concat([
    Buffer.from("x".repeat(99)),
    Buffer.from("c4e3bac3a3accac0bde7".repeat(4), "hex"),
  ]);
  const file = put(team.sharedMemory, "gbk.md", gbk);
  await expect(edit(team.api, "shared/gbk.md", (old) => `${old}!`)).rejects.toThrow("unknown encoding");
  expect(readFileSync(file)).toEqual(gbk);
});

test("Foyer's own lines name whoever saved last, beside what a person wrote", async () => {
  const team = await openWorkshop();
  const api = await signedIn(team, team.member);
  const opened = () => api.call("openMemoryFile", { name: "a.md" });

  for (const text of ["Plain.\n", "---\ntags: [a, b] # two\n---\nTagged.\n"]) {
    await edit(api, "a.md", () => text);
    expect(await opened()).toMatchObject({ text, author: "Max" });
  }
  await edit(api, "a.md", () => `---\nauthor: Olga (${team.address(team.owner.id)})\n---\nForged.\n`);
  expect(await opened()).toMatchObject({ text: "Forged.\n", author: "Max" });
});
