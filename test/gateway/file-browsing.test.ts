import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signedIn } from "../support/devices.ts";
import { groupOf, statusOf } from "../support/knowledge.ts";
import { png } from "../support/team.ts";
import { contentOf, openWorkshop, put } from "../support/workshop.ts";

const upload = (api, path: string, content = "new", more = {}) =>
  api.call("uploadFile", { path, data: Buffer.from(content).toString("base64"), ...more });
const namesIn = async (api, input = {}) => (await api.call("listFiles", input)).items.map(({ name }) => name);

test("a member sees their own and the shared files, and changes only their own", async () => {
  const team = await openWorkshop({ permissions: [{ deny: "files.read", resource: "shared/hr/*" }] });
  const [olga, max] = [await signedIn(team, team.owner), await signedIn(team, team.member)];
  const { id: group, folder } = await groupOf(team);
  const maxsChat = team.gateway.runtime.repos.chats.directWith(team.address(team.member.id)).id;
  put(team.ownFolder(team.owner), "diary.md", "Olga's");
  put(folder("files"), "plan.md", "the group's");
  put(team.shared, "rota.md", "Monday");
  put(team.shared, "hr/pay.csv", "secret");
  await upload(max, "mine.txt");

  expect([await namesIn(max), await namesIn(olga), await namesIn(olga, { group })]).toEqual([
    ["mine.txt"],
    ["diary.md"],
    ["plan.md"],
  ]);
  expect(await max.call("listFiles", { path: "shared/" })).toMatchObject({
    items: [{ name: "rota.md", size: 6, is_writable: false }],
    is_writable: false,
  });
  for (const request of [
    () => max.call("listFiles", { path: "shared/hr" }),
    () => max.call("previewFile", { path: "shared/hr/pay.csv" }),
    () => max.call("deleteFile", { path: "shared/rota.md" }),
    () => upload(max, "shared/rota.md", "x", { if_exists: "replace" }),
    () => upload(olga, "repo/.git/config"),
  ])
    expect(await statusOf(request()), String(request)).toBe(403);
  for (const name of ["listFiles", "previewFile", "downloadFile", "deleteFile", "uploadFile"]) {
    const input = { path: "plan.md", ...(name === "uploadFile" && { data: "" }) };
    expect(await statusOf(max.call(name, { ...input, group })), name).toBe(404);
    expect(await statusOf(olga.call(name, { ...input, group: maxsChat })), name).toBe(404);
  }

  await team.api.call("deleteFile", { path: "plan.md", group });
  expect([contentOf(team.shared, "rota.md"), contentOf(folder("files"), "plan.md")]).toEqual([
    "Monday",
    undefined,
  ]);
  expect(await team.api.call("listAudit", { scope: "files.write" })).toMatchObject([
    { tool: "file_delete", chat: { title: "Crew" }, arguments: { path: "plan.md" }, outcome: "ok" },
    { tool: "file_upload", asker: { name: "Max" }, private: true, outcome: "ok" },
  ]);
});

test("no path leads outside, and a link is not changed in place of its target", async () => {
  const team = await openWorkshop();
  const max = await signedIn(team, team.member);
  const [own, olgas] = [team.ownFolder(team.member), team.ownFolder(team.owner)];
  put(olgas, "diary.md", "Olga's");
  put(own, "real/a.txt", "kept");
  symlinkSync(olgas, join(own, "out"));
  symlinkSync("real/a.txt", join(own, "a.txt"));

  for (const folder of ["out", `../${olgas.split("/").at(-1)}`, olgas, "shared/../..", "real/../../.."]) {
    const path = `${folder}/diary.md`;
    const requests = [
      max.call("listFiles", { path: folder }),
      max.call("previewFile", { path }),
      max.call("deleteFile", { path }),
      upload(max, path, "x", { if_exists: "replace" }),
    ];
    expect(await Promise.all(requests.map(statusOf)), folder).toEqual([400, 400, 400, 400]);
  }
  for (const path of ["a.txt", "real", ".", "shared"]) {
    expect(await statusOf(max.call("deleteFile", { path })), path).toBeOneOf([400, 403]);
    expect(await statusOf(upload(max, path, "x", { if_exists: "replace" })), path).toBeOneOf([400, 403]);
  }
  expect([contentOf(olgas, "diary.md"), contentOf(own, "real/a.txt")]).toEqual(["Olga's", "kept"]);
  expect((await max.call("listFiles", {})).items.map(({ kind }) => kind)).toEqual([
    "folder",
    "other",
    "other",
  ]);
});

test("an upload replaces nothing unasked, even in a race, and has a limit", async () => {
  const team = await openWorkshop();
  const race = await Promise.all(["a", "b"].map((text) => statusOf(upload(team.api, "shared/n.txt", text))));
  expect(race.toSorted()).toEqual([200, 409]);
  expect(contentOf(team.shared, "n.txt")).toBe("ab"[race.indexOf(200)]);

  await upload(team.api, "shared/n.txt", "copy", { if_exists: "rename" });
  await upload(team.api, "shared/n.txt", "", { if_exists: "replace" });
  expect(readdirSync(team.shared).map((name) => [name, contentOf(team.shared, name)])).toEqual([
    ["n (2).txt", "copy"],
    ["n.txt", ""],
  ]);
  await expect(upload(team.api, "shared/big", "x".repeat(50_000_001))).rejects.toThrow("up to 50 MB");
  expect(existsSync(join(team.shared, "big"))).toBe(false);
});

test("a folder is paged in natural order, and a preview goes by the content", async () => {
  const team = await openWorkshop();
  put(team.shared, "scan 10.png", "<svg/>");
  put(team.shared, "Scan 9.txt", png().content);
  put(team.shared, "z/long.txt", "é".repeat(150_000));
  const preview = (path) => team.api.call("previewFile", { path: `shared/${path}` });

  expect(await team.api.call("listFiles", { path: "shared", limit: 2 })).toMatchObject({
    items: [{ name: "z" }, { name: "Scan 9.txt" }],
    next: 2,
  });
  expect(await namesIn(team.api, { path: "shared", offset: 2 })).toEqual(["scan 10.png"]);
  expect(await preview("scan 10.png")).toMatchObject({ image_type: null, text: "<svg/>" });
  expect(await preview("Scan 9.txt")).toMatchObject({ image_type: "image/png", text: null });
  expect(await preview("z/long.txt")).toMatchObject({ size: 300_000, is_whole: false });
  expect(await statusOf(preview("none.txt"))).toBe(404);
});
