import { randomBytes } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { signedIn } from "../support/devices.ts";
import { openWorkshop, put } from "../support/workshop.ts";

async function downloaderFor(team, user) {
  const api = await signedIn(team, user);
  return (path: string) =>
    api.download("downloadFile", { path }).then(
      async (blob) => Buffer.from(await blob.arrayBuffer()).toString("latin1"),
      (error) => error.status,
    );
}

test("a member downloads their own and shared files, and nothing that a path or a link leads to outside", async () => {
  const team = await openWorkshop({ permissions: [{ deny: "files.read", resource: "shared/hr/*" }] });
  const download = await downloaderFor(team, team.member);
  const [own, olgas] = [team.ownFolder(team.member), team.ownFolder(team.owner)];
  const large = randomBytes(300_000);
  put(own, "out/report.bin", large);
  put(team.shared, "rota.md", "Monday");
  put(team.shared, "hr/pay.csv", "secret");
  symlinkSync(put(olgas, "diary.md", "secret"), join(own, "link.md"));
  symlinkSync("hr/pay.csv", join(team.shared, "alias.csv"));

  expect(await download("out/report.bin")).toBe(large.toString("latin1"));
  expect(await download("/workspace/out/report.bin")).toBe(large.toString("latin1"));
  expect(await download("shared/rota.md")).toBe("Monday");
  expect(await download("diary.md")).toBe(404);
  for (const path of ["shared/hr/pay.csv", "shared/hr/none.csv", "shared/alias.csv"])
    expect(await download(path), path).toBe(403);
  for (const path of ["link.md", join(olgas, "diary.md"), `../${olgas.split("/").at(-1)}/diary.md`, "out"])
    expect(await download(path), path).toBe(400);
});

test("an attached folder is read by an owner, and by a member only under a rule", async () => {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "foyer-attached-")));
  onTestFinished(() => rmSync(path, { recursive: true }));
  put(path, "public/a.txt", "open");
  put(path, "b.txt", "closed");
  const team = await openWorkshop();
  await team.reconfigure({
    folders: { nas: { path, for: [team.owner, team.member].map(({ id }) => team.address(id)) } },
    permissions: [{ allow: "files.read", resource: "nas/public/*" }],
  });
  const [olga, max] = [await downloaderFor(team, team.owner), await downloaderFor(team, team.member)];

  expect([await olga("nas/b.txt"), await max("nas/b.txt"), await max("nas/public/a.txt")]).toEqual([
    "closed",
    403,
    "open",
  ]);
});
