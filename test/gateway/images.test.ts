import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { DocumentWorker } from "../../runtime/capabilities/documents/worker/worker.ts";
import { DAY_MS } from "../../runtime/core/clock.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { snapshot } from "../support/agents.ts";
import { scratchHome } from "../support/home.ts";
import { look, quarters, UPRIGHT, withExif } from "../support/images.ts";
import { swept } from "../support/retention.ts";
import { openTeam } from "../support/team.ts";
import { call, openWorkshop, put, read, write } from "../support/workshop.ts";

const jpeg = (width: number, height: number) => quarters(width, height).toBuffer("image/jpeg");
const file = (content: Buffer) => ({ name: "photo.jpg", mediaType: "image/jpeg", content });
const PHOTO = file(withExif(jpeg(4000, 3000), 6));
const BROKEN = file(PHOTO.content.subarray(0, 20_000));
const SMALL = file(jpeg(64, 32));
const SCALED = { width: 1176, height: 1568, corners: ["blue", "red", "yellow", "lime"] };

const sent = (team): string[] => team.model.requests.at(-1).messages.flatMap(({ images }) => images);
const seen = (team) => Promise.all(sent(team).map(look));

function copies(team): string[] {
  const folder = join(team.home.root, "scaled");
  const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map(({ parentPath }) => parentPath.split("/").at(-1));
}

function countScaling() {
  const scale = vi.spyOn(DocumentWorker.prototype, "scale");
  onTestFinished(() => scale.mockRestore());
  return scale;
}

test("a photo is scaled once, also across a restart, and its folder holds only the original", async () => {
  const [team, scale] = [await openWorkshop(), countScaling()];
  await team.ask({ from: team.member, text: "look", files: [PHOTO] });
  const first = sent(team);
  expect(await seen(team)).toEqual([SCALED]);

  await team.restart();
  await team.work({ from: team.member }, read("inbox/1-photo.jpg"));
  expect(sent(team)).toEqual([...first, ...first]);
  expect(scale).toHaveBeenCalledOnce();
  const own = team.ownFolder(team.member);
  expect(readdirSync(own, { recursive: true })).toEqual(["inbox", "inbox/1-photo.jpg"]);
  expect(readFileSync(join(own, "inbox/1-photo.jpg")).equals(PHOTO.content)).toBe(true);
});

test("the model is told why it cannot see an image, sees the others, and answers the next message", async () => {
  const team = await openWorkshop();
  await team.ask({ from: team.member, text: "look", files: [BROKEN, PHOTO] });
  expect(team.model.requests.at(-1).question).toContain(
    '"photo.jpg" (image/jpeg) was attached, but you cannot read it: it is damaged or incomplete. Ask for it again.',
  );
  expect(await team.work({ from: team.member }, read("inbox/1-photo.jpg"))).toEqual([
    "inbox/1-photo.jpg cannot be read: it is damaged or incomplete. Ask for it again.",
  ]);
  expect(await seen(team)).toEqual([SCALED]);
});

test("an overheard image is scaled when a turn needs it", async () => {
  const team = await openWorkshop({}, { group: "listen" });
  await team.tell({ from: team.guest, chat: team.group, text: "mine", files: [PHOTO] });
  await team.ask({ from: team.member, ...team.inGroup, text: "what is that?" });
  expect(await seen(team)).toEqual([SCALED]);
});

test("a tool's image is scaled, and its result says when one cannot be seen", async () => {
  const team = await openWorkshop({ permissions: [{ allow: "files.read" }] });
  team.gateway.runtime.tools.register(snapshot(PHOTO), { ...snapshot(BROKEN), name: "blurred" });
  await team.work(
    { from: team.member },
    ...["snapshot", "blurred"].map((name) => call("tool_call", { name, arguments: {} })),
  );
  expect(team.model.requests.at(-1).raw).toContain("You cannot see it: it is damaged or incomplete.");
  expect(await seen(team)).toEqual([SCALED]);
});

test("a transcript's images that have no copy are scaled, and a bad one is tried only once", async () => {
  const team = await openWorkshop();
  await team.ask({ from: team.member, text: "look", files: [PHOTO, SMALL] });
  rmSync(join(team.home.root, "scaled"), { recursive: true });
  put(team.ownFolder(team.member), "inbox/2-photo.jpg", BROKEN.content);

  const scale = countScaling();
  for (const text of ["again", "and again"]) await team.ask({ from: team.member, text });
  expect(await seen(team)).toEqual([SCALED]);
  expect(scale).toHaveBeenCalledTimes(2);
});

test("one yes to reading an attached folder's image does not show its later content", async () => {
  const { root, remove } = scratchHome();
  onTestFinished(remove);
  const team = await openWorkshop();
  await team.reconfigure({ folders: { site: { path: root, for: [team.address(team.member.id)] } } });
  put(root, "art/a.jpg", SMALL.content);
  await team.work({ from: team.member }, read("site/art/a.jpg"));
  await team.decide();
  expect(await seen(team)).toEqual([{ width: 64, height: 32, corners: UPRIGHT }]);

  put(root, "art/a.jpg", jpeg(80, 32));
  await team.ask({ from: team.member, text: "and now?" });
  expect(sent(team)).toEqual([]);
});

test("the same path in another's folder, or a link to the original, gets no copy", async () => {
  const team = await openWorkshop();
  const [hers, his] = [team.owner, team.member];
  await team.ask({ from: his, text: "look", files: [SMALL] });
  await team.ask({ from: hers, text: "look", files: [SMALL] });
  put(team.ownFolder(hers), "inbox/1-photo.jpg", jpeg(80, 32));
  rmSync(join(team.ownFolder(hers), "inbox/2-photo.jpg"));
  symlinkSync(
    join(team.ownFolder(his), "inbox/1-photo.jpg"),
    join(team.ownFolder(hers), "inbox/2-photo.jpg"),
  );
  await team.work({ from: hers }, read("inbox/1-photo.jpg"));
  expect(await seen(team)).toMatchObject([{ width: 80 }]);
});

const PATH = "inbox/1-photo.jpg";
const REMOVALS = {
  "a tool replaces it": async (team) =>
    expect(await team.work({ from: team.member }, write(PATH))).toEqual([expect.stringContaining("Changed")]),
  "its owner is erased": (team) => team.api.call("erasePerson", { who: team.address(team.member.id) }),
  "it is too old": (team) => swept(team, () => team.clock.advance(3 * DAY_MS)),
  "it is removed by hand": (team) => {
    rmSync(join(team.ownFolder(team.member), PATH));
    return swept(team, () => team.clock.advance(DAY_MS));
  },
};

test.for(Object.keys(REMOVALS))("a copy goes when %s", async (name) => {
  const team = await openWorkshop({
    retention: { attachmentDays: 2 },
    permissions: [{ allow: "files.write", resource: "./*" }],
  });
  await team.ask({ from: team.member, text: "look", files: [SMALL] });
  put(team.shared, "logo.jpg", SMALL.content);
  await team.work({ from: team.owner }, read("shared/logo.jpg"));
  expect(copies(team).sort()).toEqual(["1-photo.jpg", "logo.jpg"]);
  await REMOVALS[name](team);
  expect(copies(team)).toEqual(["logo.jpg"]);
});

test("a copy goes when its original is replaced or deleted in the companion", async () => {
  const team = await openWorkshop();
  for (const name of ["a.jpg", "b.jpg"]) put(team.shared, name, SMALL.content);
  await team.work({ from: team.member }, read("shared/a.jpg"), read("shared/b.jpg"));
  await team.api.call("deleteFile", { path: "shared/a.jpg" });
  expect(copies(team)).toEqual(["b.jpg"]);
  await team.api.call("uploadFile", { path: "shared/b.jpg", data: "", if_exists: "replace" });
  expect(copies(team)).toEqual([]);
});

test("a copy goes with its deleted message", async () => {
  const team = await openTeam(startSlack);
  const posted = await team.tell({ from: team.member, text: "look", files: [SMALL] });
  await expect.poll(() => team.direct(team.member)).toHaveLength(1);
  expect(copies(team)).toEqual(["1-photo.jpg"]);
  team.platform.remove(posted);
  await expect.poll(() => copies(team)).toEqual([]);
});
