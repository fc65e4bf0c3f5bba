import { expect, test } from "vitest";
import { POLL_MS } from "../../runtime/capabilities/media/video-watch.ts";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { sendJson } from "../fakes/http.ts";
import { hang, startMedia, status, VIDEO } from "../fakes/media.ts";
import { APIS, openStudio } from "../support/media.ts";
import { columnsWith, storeOf, WORD } from "../support/privacy.ts";
import { foyer } from "../support/process.ts";
import { gate } from "../support/team.ts";
import { call, contentOf } from "../support/workshop.ts";

const film = (prompt = "a fox", more = {}) => call("video_generate", { prompt, ...more });
const failing = (error: unknown) => (response) => sendJson(response, 200, { status: "failed", error });

async function ordered(options = {}) {
  const team = await openStudio({}, options);
  expect(await team.work({ from: team.member }, film())).toEqual([expect.stringContaining("being made")]);
  return team;
}

test.each(APIS)(
  "through %s, a video outlasts a restart and arrives once, with no model call",
  async (api) => {
    const team = await ordered({ api });
    expect(team.charges()).toEqual([{ model: "media.video", tokens: 20_000, usd: 0.4 }]);
    const asked = team.model.requests.length;
    team.provider.faults.poll = [status(503), (response) => response.destroy()];
    await team.pollUntil(() => team.provider.of("poll").length >= 3);

    await team.stop();
    team.clock.advance(DAY_MS);
    await team.start();
    const polls = team.provider.of("poll").length;
    await team.pollUntil(() => team.provider.of("poll").length > polls + 1);
    team.provider.faults.content = [status(500)];
    team.provider.isVideoReady = true;
    await team.pollUntil();
    await team.restart();

    expect(team.files()).toMatchObject([{ form: "video", content: VIDEO }]);
    expect(contentOf(team.ownFolder(team.member), "media/video.mp4")).toBe(VIDEO.toString());
    expect(team.provider.of("video")).toMatchObject([api === "openai" ? { seconds: "4" } : { duration: 4 }]);
    expect(team.charges()).toMatchObject([{ usd: api === "openai" ? 0.4 : 0.9 }]);
    expect([team.model.requests.length, team.clock.isWaiting(POLL_MS)]).toEqual([asked, false]);

    await team.ask({ from: team.member, text: "where is it?" });
    expect(team.model.requests.at(-1).question).toContain("It is saved as `media/video.mp4`");
  },
);

test("killed while it is being ordered, a video is not ordered again, even by an agent that tries", async () => {
  const team = await openStudio();
  await team.stop();
  team.provider.faults.video = [hang];
  team.model.script = ({ results }) => (results.length < 2 ? { calls: [film()] } : results.at(-1));
  const first = foyer(team.home, ["start"]);
  team.platform.say({ from: team.member, text: "film a fox" });
  await expect
    .poll(() => team.provider.requests.length)
    .toBe(1)
    .finally(() => first.end("SIGKILL"));

  await team.start();
  await team.settled();
  expect(team.direct(team.member).slice(-2)).toEqual([
    expect.stringContaining("did not confirm the order"),
    expect.stringContaining("ordered already"),
  ]);
  expect([team.provider.requests.length, team.charges()[0].usd]).toEqual([1, 0.4]);
});

test("a refused order costs nothing and may be repeated, but one without an answer may not", async () => {
  const team = await openStudio();
  team.provider.faults.video = [status(429), status(504)];
  expect(await team.work({ from: team.member }, film(), film(), film())).toEqual(
    ["rate limit", "HTTP 504", "ordered already"].map((text) => expect.stringContaining(text)),
  );
  expect(team.charges().map(({ usd }) => usd)).toEqual([0, 0.4]);
});

test("one person has three videos made at a time", async () => {
  const team = await openStudio();
  const results = await team.work(
    { from: team.member },
    ...["a", "b", "c", "d"].map((prompt) => film(prompt)),
  );
  expect(results[3]).toContain("3 videos being made");
  team.provider.isVideoReady = true;
  await team.pollUntil();
  expect(
    team
      .files()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(["video-2.mp4", "video-3.mp4", "video.mp4"]);
});

test.each([
  ["fails", { poll: [failing({ message: "Blocked by moderation." })] }, "(Blocked by moderation)", 0],
  ["is forgotten", { poll: [status(404, "no job")] }, "has no such thing (no job)", 0.4],
  ["is no video", { content: [(response) => response.end("<html>")] }, "cannot use", 0.4],
])("the chat is told once of a video that %s", async (_, faults, reason, usd) => {
  const team = await ordered();
  Object.assign(team.provider, { faults, isVideoReady: true });
  await team.pollUntil();
  expect(team.direct(team.member).slice(2)).toEqual([expect.stringContaining(reason)]);
  expect(team.charges()).toMatchObject([{ usd }]);
});

test("a video is given up after two hours, and at once when its provider is replaced", async () => {
  const team = await ordered();
  team.clock.advance(2.1 * HOUR_MS);
  await team.pollUntil();
  expect(team.direct(team.member).at(-1)).toContain("not ready after 2 hours");

  await team.work({ from: team.member }, film());
  const other = await startMedia();
  await team.reconfigure({ media: other.settings() });
  await team.pollUntil();
  expect(team.direct(team.member).at(-1)).toContain("no longer set up");
});

test("a schedule's video goes to its chat, and the failure of one to its author", async () => {
  const team = await openStudio();
  team.model.script = ({ results }) => (results.length === 0 ? { calls: [film()] } : "Ordered.");
  const { id } = await team.api.call("createSchedule", {
    when: "0 9 1 1 *",
    kind: "prompt",
    to: [team.crew],
    text: "film",
  });
  await team.runNow(id);
  team.provider.isVideoReady = true;
  await team.pollUntil();
  expect(team.files(team.group)).toMatchObject([{ content: VIDEO }]);

  team.provider.faults.poll = [failing("No capacity")];
  await team.runNow(id);
  await team.pollUntil();
  await expect.poll(() => team.direct(team.owner).at(-1)).toContain("No capacity");
});

test.each([
  ["is sent elsewhere", (team) => team.api.call("updateSchedule", { id: 1, to: [team.crew] }), false],
  ["gets outsiders", (team) => team.api.call("approveGroup", { address: team.crew, external: true }), true],
])("the video of a schedule that %s meanwhile reaches no new reader", async (_, change, isForCrew) => {
  const team = await openStudio();
  team.model.script = ({ results }) => (results.length === 0 ? { calls: [film()] } : "Ordered.");
  const to = [isForCrew ? team.crew : team.address(team.owner.id)];
  await team.api.call("createSchedule", { when: "0 9 1 1 *", kind: "prompt", to, text: "film" });
  await team.runNow(1);
  await change(team);
  team.provider.isVideoReady = true;
  await team.pollUntil();

  expect(team.files(team.group)).toEqual([]);
  await expect.poll(() => team.direct(team.owner).at(-1)).toContain("I could not send a file");
});

test.each([
  ["its asker is removed", (team) => team.api.call("removePerson", { who: team.address(team.guest.id) })],
  ["outsiders join", (team) => team.api.call("approveGroup", { address: team.crew, external: true })],
])("a video is cancelled when %s", async (_, change) => {
  const team = await openStudio();
  await team.api.call("admitPerson", { who: team.address(team.guest.id) });
  await team.work({ from: team.guest, ...team.inGroup }, film());
  expect(team.openVideos()).toBe(1);
  await change(team);
  expect(team.openVideos()).toBe(0);
});

test("a video whose asker is erased during its download leaves nothing", async () => {
  const team = await openStudio();
  await team.work({ from: team.member }, film(WORD));
  const download = gate();
  team.provider.isVideoReady = true;
  team.provider.faults.content = [(response) => download.opened.then(() => response.end(VIDEO))];
  await team.pollUntil(() => team.provider.of("content").length === 1);
  const folder = team.ownFolder(team.member);
  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  download.open();
  await team.gateway.runtime.capabilities.find(({ service }) => service?.videos).stop(HOUR_MS);
  await team.settled();

  expect([team.files(), contentOf(folder, "media/video.mp4")]).toEqual([[], undefined]);
  expect([WORD, "job-1"].flatMap((word) => columnsWith(storeOf(team), word))).toEqual([]);
});
