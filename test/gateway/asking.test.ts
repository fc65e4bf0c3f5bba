import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { HOUR_MS } from "../../runtime/core/clock.ts";
import { startModel } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { scratchHome } from "../support/home.ts";
import { CLI, launch } from "../support/process.ts";
import { install } from "../support/recipes.ts";
import { openOffice } from "../support/schedules.ts";
import { call } from "../support/workshop.ts";

const ALLOWED = { permissions: [{ allow: "people.ask" }] };
const ask = (people: string[], until = "in 2 hours") =>
  call("people_ask", { people, question: "How far?", until });
const lastIn = (team, user) => team.platform.messages(team.platform.direct(user)).at(-1);
const woken = (team) =>
  team.model.requests.findLast(({ question }) => question.includes("question is closed"))?.question;

test("people are asked only with leave, and the task goes on once all have answered or passed", async () => {
  const team = await openOffice({}, {}, startSlack);
  await team.work({ from: team.member, ...team.inGroup }, ask(["Olga", "Max", "Gus"]));
  expect(team.card(team.owner).text).toMatch(
    /asking colleagues.*To Olga, Max, Gus, until in 2 hours:\nHow far\?/s,
  );
  expect(team.texts(team.group).join()).not.toContain("asks:");
  await team.decide();

  const toMax = lastIn(team, team.member);
  expect(toMax.text).toMatch(
    /^@Max, Max asks:.*How far\?.*10:00 Europe\/Berlin.*shown to everyone in “Crew”/s,
  );
  const toGuest = team.platform.messages(team.group).find(({ text }) => text.includes("asks:"));
  expect(team.platform.pings, "a guest is asked in the group").toEqual([`<@${team.guest.id}>`]);

  await team.ask({ from: team.member, text: "Something private" });
  await team.ask({ from: team.member, thread: toMax.id, text: "Half way" });
  await team.ask({ from: team.member, text: "!answer and blocked" });
  await team.tell({ from: team.owner, chat: team.group, thread: toGuest.id, text: "Not Gus speaking" });
  await team.ask({ from: team.guest, chat: team.group, thread: toGuest.id, text: "Done" });
  expect(woken(team)).toBeUndefined();
  team.platform.press(team.owner, lastIn(team, team.owner), "Pass");

  await expect.poll(() => woken(team)).toBeDefined();
  expect(woken(team).replace(/ \(person \d+\)/g, "")).toContain(
    '- "Olga" chose not to answer\n- "Max" answered: "Half way\\nand blocked"\n- "Gus" answered: "Done"\n',
  );
  expect(team.model.requests.at(-1).raw).not.toContain("Something private");
  await team.settled();
  expect((await team.ask({ from: team.member, thread: toMax.id, text: "More" })).text).toContain(
    "has closed",
  );
  expect((await team.ask({ from: team.member, text: "!answer More" })).text).toContain("No question");
});

test("the silent are reminded once, and someone whom no bot may write to first is asked in the group", async () => {
  const team = await openOffice(ALLOWED);
  const nina = team.platform.user("Nina");
  const crew = team.platform.group("Night", [team.member, nina]);
  await team.reconfigure({
    channels: {
      telegram: { ...team.channel, members: [team.member.id, nina.id], chats: { [crew]: "listen" } },
    },
  });
  await expect.poll(() => team.gateway.status().channels[0].state).toBe("connected");
  await team.tell({ from: nina, chat: crew, text: "hello" });
  await team.work({ from: team.member, chat: crew, mention: true }, ask(["Nina", "Olga"]));

  const toNina = team.platform.messages(crew).find(({ text }) => text.includes("asks:"));
  expect(team.platform.pings).toEqual([expect.stringContaining(nina.id)]);
  await team.ask({ from: nina, chat: crew, quote: toNina, text: "Nearly" });
  await team.pass(HOUR_MS + 1000);
  await expect.poll(() => lastIn(team, team.owner).text).toMatch(/^A reminder/);
  await team.pass(HOUR_MS);
  await expect.poll(() => woken(team)).toMatch(/"Nina" .* answered: "Nearly"\n- "Olga" .* did not answer/);
  expect(team.platform.messages().filter(({ text }) => text.includes("A reminder"))).toHaveLength(1);
});

test("nobody is asked more than five times a day, and with several questions an answer has to say which", async () => {
  const team = await openOffice(ALLOWED);
  for (let round = 0; round < 6; round++) await team.work({ from: team.member }, ask(["Olga"]));
  await expect.poll(() => woken(team)).toContain("was not asked, having had 5 questions");
  const questions = team.direct(team.owner).filter((text) => text.includes("asks:"));
  expect(questions).toHaveLength(5);

  expect((await team.ask({ from: team.owner, text: "/answer Fine" })).text).toContain("Several questions");
  const [command] = /!answer \w+/.exec(questions[2]);
  expect((await team.ask({ from: team.member, text: `${command} Forged` })).text).toContain("No question");
  expect((await team.ask({ from: team.owner, text: `${command} ${"x".repeat(4001)}` })).text).toContain(
    "shorter",
  );
  await team.ask({ from: team.owner, text: `${command} Fine` });
  await expect.poll(() => woken(team)).toContain('answered: "Fine"');
});

test("erasing someone takes their answer out of the conversation that asked", async () => {
  const team = await openOffice(ALLOWED);
  await team.work({ from: team.owner }, ask(["Max"]));
  await team.ask({ from: team.member, text: "/answer The walrus migration slips by a fortnight" });
  await expect.poll(() => woken(team)).toContain("walrus");
  await team.settled();
  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  await team.ask({ from: team.owner, text: "And now?" });
  expect(team.model.requests.at(-1).raw).not.toContain("walrus");
  expect(team.gateway.runtime.repos.store.all("SELECT answer FROM questions")).toEqual([{ answer: null }]);
});

/** Lists the chat, asks all whom it finds, and then repeats what it was told. */
function holdStandUp(until: string, more: string[] = []) {
  return ({ question, results }) => {
    if (question.includes("question is closed")) return `Summary:\n${question.match(/^- .*$/gm).join("\n")}`;
    if (!/stand-up/.test(question)) return "Noted.";
    if (results.length === 0) return { calls: [call("people_find")] };
    return { calls: [ask([...results[0].match(/person:\d+/g), ...more], until)] };
  };
}

test("the stand-up recipe asks a group's people with no card, and posts one summary there", async () => {
  const team = await openOffice({}, {}, startSlack);
  team.model.script = holdStandUp("in 2 hours");
  const order = { source: "stand-up", inputs: { group: team.crew } };
  const olga = team.address(team.owner.id);
  const warnings = async () => (await team.api.call("previewRecipe", order)).warnings;
  expect(await warnings()).toEqual([expect.stringContaining(`foyer people link local:owner ${olga}`)]);
  await team.api.call("linkAccounts", { who: "local:owner", other: olga });
  expect(await warnings()).toEqual([]);
  await install(team.api, order);
  await team.passTo("2027-03-05T08:00:00Z");
  expect(team.direct(team.member).at(-1)).toContain("Olga asks:");
  await team.ask({ from: team.member, text: "!answer Shipped" });
  await team.pass(2 * HOUR_MS + 1000);

  const summaries = () => team.texts(team.group).filter((text) => text.includes("Summary"));
  await expect
    .poll(summaries)
    .toEqual([expect.stringMatching(/Olga.* did not answer.*Max.* answered: "Shipped"/s)]);
  expect(await team.pending()).toEqual([]);
});

test("twelve people on two platforms and in three zones, a kill -9 and two who never answer: one summary", async () => {
  const [slack, telegram, model] = await Promise.all([startSlack(), startTelegram(), startModel()]);
  const zones = ["Asia/Tokyo", "Europe/Berlin", "America/New_York"];
  const onSlack = [..."ABCDEFGH"].map((letter, index) =>
    slack.user(`${letter}lex`, { tz: zones[index % 3] }),
  );
  const onTelegram = [..."WXYZ"].map((letter) => telegram.user(`${letter}ena`));
  const everyone = [
    ...onSlack.map((from) => ({ from, fake: slack })),
    ...onTelegram.map((from) => ({ from, fake: telegram })),
  ];
  const crew = slack.group("Crew", onSlack);
  const home = scratchHome({
    ...ALLOWED,
    models: { main: model.settings() },
    channels: {
      slack: {
        ...slack.settings,
        owners: [onSlack[0].id],
        members: "*",
        chats: { [crew]: "mention" },
        pacing: false,
      },
      telegram: { ...telegram.settings, members: onTelegram.map(({ id }) => id), pacing: false },
    },
  });
  const start = () =>
    launch(CLI, ["start"], { FOYER_HOME: home.root, HOME: home.root, PATH: "/usr/bin:/bin" });
  let foyer = start();
  onTestFinished(async () => {
    await foyer.end("SIGKILL");
    await Promise.all([slack.close(), telegram.close(), model.close()]);
    home.remove();
  });
  const texts = ({ from, fake }) => fake.messages(fake.direct(from)).map(({ text }) => text);
  async function say(person, text: string, reply: string) {
    person.fake.say({ from: person.from, text });
    await expect.poll(() => texts(person)).toContainEqual(expect.stringContaining(reply));
  }
  model.script = holdStandUp(
    "in 2 hours",
    onTelegram.map(({ name }) => name),
  );
  await expect.poll(() => slack.connected && telegram.connected).toBe(true);
  await Promise.all(everyone.slice(8).map((person) => say(person, "/timezone", "Your time zone")));

  slack.say({ from: onSlack[0], chat: crew, mention: true, text: "Hold the stand-up" });
  await expect
    .poll(() => everyone.filter((person) => texts(person).join().includes("asks:")).length)
    .toBe(12);
  for (const [index, zone] of zones.entries()) expect(texts(everyone[index]).at(-1)).toContain(zone);

  const answering = everyone.filter((_, index) => index !== 3 && index !== 10);
  const answer = async (person) => {
    await say(person, `Secret of ${person.from.name}`, "Noted.");
    await say(person, `!answer Status of ${person.from.name}`, "I will pass that on");
  };
  await Promise.all(answering.slice(0, 5).map(answer));
  await foyer.end("SIGKILL");
  foyer = start();
  await Promise.all(answering.slice(5).map(answer));

  // The real clock cannot be turned, so the time is up because the stored deadline is moved.
  await foyer.end("SIGKILL");
  new Sqlite(join(home.root, "foyer.db")).exec("UPDATE waits SET due_at = 0, expires_at = 0").close();
  foyer = start();
  const summaries = () => slack.messages(crew).filter(({ text }) => text.includes("Summary"));
  await expect.poll(() => summaries().length).toBe(1);
  await say(everyone[0], "!usage", "oday");

  expect(summaries()).toHaveLength(1);
  const [{ text }] = summaries();
  expect(text.match(/Status of \w+/g).sort()).toEqual(answering.map(({ from }) => `Status of ${from.name}`));
  expect(text.match(/\w+(?=" \(person \d+\) did not answer)/g)).toEqual(["Dlex", "Yena"]);
  expect(
    model.requests.findLast(({ question }) => question.includes("question is closed")).raw,
  ).not.toContain("Secret");
  expect(everyone.map((person) => texts(person).filter((each) => each.includes("asks:")).length)).toEqual(
    Array(12).fill(1),
  );
}, 60_000);
