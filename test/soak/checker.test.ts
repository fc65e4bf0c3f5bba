// Each fault is planted in the evidence of a small run that is otherwise sound.
import { expect, test } from "vitest";
import { check } from "./checker.ts";
import type { Evidence, Verb } from "./evidence.ts";

const PLATFORMS = {
  keeps: { keepsWhileAway: true, exactlyOnce: true },
  drops: { keepsWhileAway: false, exactlyOnce: false },
};
const OWNER = { platform: "keeps", chat: "olga" };

/** Ann and Bob each have a chat on `platform`. Things happen 10 ms apart. */
function scene(platform: keyof typeof PLATFORMS) {
  const evidence: Evidence = {
    ...{ platforms: PLATFORMS, ownerChats: [OWNER] },
    ...{ said: [], posts: [], sends: [], requests: [], effects: [], cuts: [] },
  };
  let now = 0;
  const wait = (ms = 10) => {
    now += ms;
    return now;
  };
  const act = {
    wait,
    say(tag: string, verb: Verb = "answer", { chat = "ann", ...rest } = {}) {
      const where = { platform, chat, conversation: chat };
      evidence.said.push({
        ...where,
        tag,
        verb,
        at: wait(),
        wasConnected: true,
        wasAcknowledged: false,
        ...rest,
      });
    },
    ask(asked: string[], shown: string[] = [], tellsOfInterruption = false) {
      evidence.requests.push({ asked, shown: [...shown, ...asked], tellsOfInterruption });
    },
    post(text: string, fields = {}) {
      const send = { platform, chat: "ann", text, at: wait(), fate: "posted" as const, ...fields };
      evidence.sends.push(send);
      evidence.posts.push(send);
    },
    exchange(tag: string, verb?: Verb) {
      act.say(tag, verb);
      act.ask([tag]);
      act.post(`Answer to ${tag}`);
    },
    effect: (tag: string) => evidence.effects.push(tag),
    cut: (platform?: string) => evidence.cuts.push({ platform, at: wait(), until: now }),
  };

  act.say("m1", "note", { chat: "bob" });
  act.ask(["m1"]);
  act.effect("m1");
  act.post("Answer to m1", { chat: "bob" });
  return { act, evidence };
}

type Act = ReturnType<typeof scene>["act"];

/** The kinds that the checker finds, one for each case. */
function found(platform: keyof typeof PLATFORMS, play: (act: Act) => unknown): string[] {
  const { act, evidence } = scene(platform);
  play(act);
  const { faults, apart } = check(evidence);
  return Object.entries({ ...faults, ...apart }).flatMap(([kind, cases]) => cases.map(() => kind));
}

test("a message without an answer is lost, and a notice that names it is no answer", () => {
  const play = ({ say, post, cut }: Act) => [
    say("m2", "deploy"),
    post("That needs permission for m2"),
    cut(),
  ];
  expect(found("keeps", play)).toEqual(["lost"]);
});

test("only a platform that keeps nothing excuses a message that was said with nobody connected", () => {
  const play = ({ say }: Act) => say("m2", "answer", { wasConnected: false });
  expect([found("drops", play), found("keeps", play)]).toEqual([["saidToNobody"], ["lost"]]);
});

test("a cut excuses only what was on its way over that connection", () => {
  const cases = [
    ({ say, cut }: Act) => [say("m2"), cut()],
    ({ say }: Act) => say("m2"),
    ({ say, cut }: Act) => [cut(), say("m2")],
    ({ say, cut }: Act) => [say("m2"), cut("keeps")],
    ({ say, wait, cut }: Act) => [say("m2"), wait(6000), cut()],
    ({ say, ask, cut }: Act) => [say("m2"), ask(["m2"]), cut()],
    ({ say, cut }: Act) => [say("m2", "answer", { wasAcknowledged: true }), cut()],
    ({ say, exchange, cut }: Act) => [say("m2"), exchange("m3"), cut()],
  ];
  expect(cases.map((play) => found("drops", play))).toEqual([["cutOff"], ...Array(7).fill(["lost"])]);
});

test("a second answer is excused only by a send that was left unconfirmed, where nobody can ask", () => {
  const again = "Answer to m2";
  const unconfirmed = ({ say, post }: Act) => [
    say("m2"),
    post(again, { fate: "postedUnconfirmed" }),
    post(again),
  ];
  const killed = ({ exchange, cut, post }: Act) => [exchange("m2"), cut(), post(again)];
  expect([found("drops", unconfirmed), found("drops", killed)]).toEqual([["unconfirmed"], ["unconfirmed"]]);
  expect([found("keeps", unconfirmed), found("keeps", killed)]).toEqual([
    ["answeredTwice"],
    ["answeredTwice"],
  ]);

  const cases = [
    ({ exchange, post }: Act) => [exchange("m2"), post(again)],
    ({ exchange, wait, cut, post }: Act) => [exchange("m2"), wait(6000), cut(), post(again)],
    ({ exchange, cut, post }: Act) => [exchange("m2"), exchange("m3"), cut(), post(again)],
    ({ exchange, cut, post }: Act) => [exchange("m2"), cut(), post(again), post(again)],
  ];
  expect(cases.map((play) => found("drops", play))).toEqual(Array(4).fill(["answeredTwice"]));
});

test("answers are out of order across posts and inside one, unless the first waited for approval", () => {
  const swapped =
    (verb: Verb, ...posts: string[]) =>
    ({ say, ask, post }: Act) => [say("m2", verb), ask(["m2"]), say("m3"), posts.map((text) => post(text))];
  expect(found("keeps", swapped("answer", "Answer to m2 m3"))).toEqual([]);
  expect(found("keeps", swapped("answer", "Answer to m3 m2"))).toEqual(["outOfOrder"]);
  expect(found("keeps", swapped("answer", "Answer to m3", "Answer to m2"))).toEqual(["outOfOrder"]);
  expect(found("keeps", swapped("wipe", "Answer to m3", "Answer to m2"))).toEqual([]);
});

test("a side effect happens once, never when declined, and is missing only if the model was told", () => {
  expect(found("keeps", ({ effect, cut }) => [cut(), effect("m1")])).toEqual(["repeated"]);
  expect(found("keeps", ({ exchange, effect }) => [exchange("m2", "wipe"), effect("m2")])).toEqual([
    "repeated",
  ]);
  expect(found("keeps", ({ exchange }) => exchange("m2", "note"))).toEqual(["lost"]);
  expect(found("keeps", ({ exchange, ask }) => [exchange("m2", "note"), ask(["m2"], [], true)])).toEqual([
    "interrupted",
  ]);
});

test("one chat's words leak when the model or another chat gets them, but for a card to an owner", () => {
  expect(found("keeps", ({ exchange, ask }) => [exchange("m2"), ask(["m2"], ["m1"])])).toEqual(["leaked"]);
  expect(found("keeps", ({ post }) => post("Bob said m1"))).toEqual(["leaked"]);
  expect(found("keeps", ({ post }) => post("Allow it?\nApproval ABC123 on m1", OWNER))).toEqual(["leaked"]);

  const card = (to) => (act: Act) => [
    act.exchange("m2", "wipe"),
    act.post("Allow it?\nApproval ABC123 on m2", to),
  ];
  expect([found("keeps", card(OWNER)), found("keeps", card({ chat: "bob" }))]).toEqual([[], ["leaked"]]);
});
