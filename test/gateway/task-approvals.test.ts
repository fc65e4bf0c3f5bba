import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../fakes/http.ts";
import { startSearch } from "../fakes/search.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { scratchHome } from "../support/home.ts";
import { seeded } from "../support/random.ts";
import { delegate, openTasks, wait } from "../support/tasks.ts";
import { PLATFORMS } from "../support/team.ts";
import { call, contentOf, linesIn, put, read, tally, write } from "../support/workshop.ts";

const edit = (path: string, old: string, fresh: string, all?: boolean) =>
  call("file_edit", { path, old, new: fresh, all });

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("one card in the thread covers a step, only a decider can press it, and it becomes one line", async () => {
    const team = await openTasks({}, {}, start);
    put(team.shared, "worker.js", "one\ntwo\n");
    await team.tell({ from: team.member, ...team.inGroup, text: "Fix it" });
    const calls = [
      edit("shared/worker.js", "one", "1"),
      edit("shared/worker.js", "two", "2"),
      write("shared/new.md"),
    ];
    (await team.asked()).answer({ text: "The bug is in the worker.", calls });
    await team.settled();

    const [said, card] = team.platform.messages(team.group);
    expect(said.text).toBe("The bug is in the worker.");
    expect(card.text).toMatch(
      /^Allow writing files in shared for Max\?\n.*Olga can decide.*3 calls.*-one\n\+1.*-two\n\+2.*\+new/s,
    );
    team.platform.press(team.member, card, "Once");
    await expect.poll(() => team.toldLast(team.member)).toContain("You may not decide");
    team.platform.press(team.owner, card, "Once");
    await team.finish();

    expect([contentOf(team.shared, "worker.js"), contentOf(team.shared, "new.md")]).toEqual([
      "1\n2\n",
      "new",
    ]);
    const [, closed, answer, ...more] = team.platform
      .messages(team.group)
      .filter(({ text }) => !text.startsWith("You may not"));
    expect([closed.id, closed.buttons, answer.text, more]).toEqual([card.id, [], "Done.", []]);
    expect(closed.text).toMatch(/^Approved by Olga \(once\): writing files in shared for Max\.$/);
    await team.tell({ from: team.member, ...team.inGroup, text: "What was said?" });
    (await team.asked()).calls(call("chat_read"));
    expect((await team.finish()).results[0]).toContain("The bug is in the worker.");
  });
});

test("a later call that would now do more than its card showed is asked again", async () => {
  const team = await openTasks();
  put(team.shared, "a.md", "cat\n\n\n\n\n\ndog\n");
  await team.tell({ from: team.member, text: "Go" });
  (await team.asked()).calls(edit("shared/a.md", "cat", "dog"), edit("shared/a.md", "dog", "fox", true));
  await team.settled();
  await team.decide();
  expect(contentOf(team.shared, "a.md")).not.toContain("fox");
  expect(await team.pending()).toMatchObject([{ calls: [{ tool: "file_edit" }] }]);
});

test("an owner with two linked accounts gets one card, and nothing else", async () => {
  const team = await openTasks();
  const { people, store } = team.gateway.runtime.repos;
  const second = team.platform.user("Olga");
  await team.reconfigure({ channels: { telegram: { ...team.channel, owners: [team.owner.id, second.id] } } });
  await team.ask({ from: second, text: "!new" });
  const idOf = (user) => people.find(team.address(user.id)).personId;
  await store.write(() => people.merge(idOf(second), idOf(team.owner)));
  const news = () => [team.owner, second].flatMap((user) => team.direct(user).slice(1));

  await team.tell({ from: team.owner, text: "Go" });
  (await team.asked()).calls(write("shared/a.md"));
  await team.settled();
  team.platform.press(team.owner, team.card(team.owner), "Once");
  await team.finish();
  expect(news()).toEqual([expect.stringMatching(/^Approved by Olga \(once\): [^\n]*$/), "Done."]);

  await team.tell({ from: team.member, text: "Go" });
  (await team.asked()).calls(write("shared/b.md"));
  await team.settled();
  expect(news().slice(2)).toHaveLength(1);
  expect(team.direct(team.member)).toEqual(["Waiting for Olga to allow writing b.md."]);
});

describe("a card stays out of a group", () => {
  test("that is external, whose notice names nothing", async () => {
    const team = await openTasks({}, { group: { mode: "mention", external: true } });
    await team.tell({ from: team.member, ...team.inGroup, text: "Go" });
    (await team.asked()).calls(call("chat_post", { to: team.address(team.owner.id), text: "Hello" }));
    await team.settled();
    expect(team.texts(team.group)).toEqual(["Waiting for Olga to allow posting to another chat."]);
  });

  test("that may not read what its diff shows", async () => {
    const repo = scratchHome();
    onTestFinished(() => repo.remove());
    put(repo.root, "pay.md", "Olga earns a lot");
    const team = await openTasks();
    await team.reconfigure({ folders: { repo: { path: repo.root, for: [team.address(team.group)] } } });
    await team.tell({ from: team.member, ...team.inGroup, text: "Go" });
    (await team.asked()).calls(write("repo/pay.md"));
    await team.settled();
    expect(team.texts(team.group)).toEqual(["Waiting for Olga to allow writing pay.md."]);
    expect(team.card(team.owner).text).toContain("Olga earns a lot");
  });
});

describe("a yes for the task", () => {
  test("covers its folder, also after a wait, and no other folder or task", async () => {
    const team = await openTasks();
    await team.tell({ from: team.member, text: "Go" });
    put(team.ownFolder(team.member), "own.md", "old");
    (await team.asked()).calls(write("shared/a.md"));
    await team.settled();
    expect(team.card(team.owner).text).toContain(
      "To allow writing files in shared and reading files in shared until this task ends",
    );
    team.platform.press(team.owner, team.card(team.owner), "For this task");
    (await team.asked()).calls(write("shared/deep/b.md"), wait("in 5 minutes"));
    await team.settled();
    team.clock.advance(300_000);
    (await team.asked()).calls(write("shared/c.md"), write("own.md"));
    await team.settled();
    expect([contentOf(team.shared, "deep/b.md"), contentOf(team.shared, "c.md")]).toEqual(["new", "new"]);

    await team.tell({ from: team.member, text: "Another" });
    (await team.asked()).calls(write("shared/d.md"));
    await team.settled();
    expect((await team.pending()).map(({ resource }) => resource)).toEqual(["own.md", "shared/d.md"]);
  });

  test("allows an action only with the same parameters, and no further post", async () => {
    const team = await openTasks();
    const file = `${team.home.root}/tally`;
    await team.reconfigure({ actions: { note: tally(file) } });
    const note = (service: string) => call("action_note", { service });
    const post = (text: string) => call("chat_post", { to: team.address(team.group), text });
    await team.tell({ from: team.member, text: "Go" });
    (await team.asked()).calls(note("nginx"), post("one"));
    await team.settled();
    team.platform.press(team.owner, team.card(team.owner), "For this task");
    (await team.asked()).calls(note("nginx"), note("jellyfin"), post("two"));
    await team.settled();
    expect([linesIn(file), team.texts(team.group)]).toEqual([["nginx", "nginx"], ["one"]]);
    expect(await team.pending()).toMatchObject([{ calls: [{ tool: "action_note" }, { tool: "chat_post" }] }]);
  });
});

test("a denial's reason reaches the asker, and the model with the call that it is about", async () => {
  const team = await openTasks();
  await team.tell({ from: team.member, text: "Go" });
  (await team.asked()).calls(write("shared/a.md"), read("b.md"));
  await team.settled();
  const [{ id }] = await team.pending();
  await team.tell({ from: team.owner, text: `!deny ${id} try billing first` });
  expect((await team.finish()).question).toMatch(
    /file_write \{"path":"shared\/a\.md".*declined.*"Olga": try billing first/s,
  );
  expect(team.direct(team.member)[1]).toBe("Olga declined writing a.md: try billing first");
});

test("without a code, a decision in a thread is about the call that waits there", async () => {
  const team = await openTasks({}, {}, startSlack);
  const { id: thread } = await team.tell({ from: team.member, ...team.inGroup, text: "Go" });
  const say = (text: string) => team.tell({ from: team.owner, chat: team.group, thread, text });
  (await team.asked()).calls(write("shared/a.md"));
  await team.settled();
  await say("!approve");
  await team.finish();
  expect(contentOf(team.shared, "a.md")).toBe("new");

  await say("!deny");
  await expect.poll(() => team.texts(team.group).at(-1)).toMatch(/^It is too late/);
});

test("after the third like approval Foyer offers the rule, which holds for members in that chat", async () => {
  const team = await openTasks();
  const ask = async (name: string, from = team.member) => {
    await team.tell({ from, ...team.inGroup, text: "Go" });
    (await team.asked()).calls(write(`shared/${name}.md`));
  };
  const offers = () =>
    team.platform.messages(team.group).filter(({ buttons }) => buttons.includes("Stop asking"));
  for (const name of ["a", "b", "c"]) {
    expect(offers()).toEqual([]);
    await ask(name);
    await team.settled();
    const [{ id }] = await team.pending();
    expect((await team.ask({ from: team.owner, text: `!approve ${id} always` })).text).toMatch(
      /^Nothing was offered/,
    );
    await team.api.call("approve", { id });
    await team.finish();
  }
  expect(offers()).toMatchObject([
    { text: expect.stringContaining("before writing files in shared and reading files in shared?") },
  ]);
  team.platform.press(team.owner, offers()[0], "Stop asking");
  await expect.poll(() => team.texts(team.group).at(-1)).toMatch(/^I will stop asking/);

  await ask("d");
  await team.finish();
  await ask("e", team.guest);
  await team.settled();
  expect([contentOf(team.shared, "d.md"), contentOf(team.shared, "e.md")]).toEqual(["new", undefined]);
});

test("web.open covers an address exactly as the asker wrote it or a search gave it", async () => {
  const search = await startSearch();
  onTestFinished(() => search.close());
  const web = { search: { provider: "searxng", url: search.url } };
  const permissions = [{ allow: "web.open", who: "member" }, { allow: "web.search" }];
  const team = await openTasks({ web, permissions });
  const fetch = (path: string) => call("web_fetch", { url: search.url + path });
  const asked = async (text: string, ...paths: string[]) => {
    await team.ask({ from: team.member, text: "!stop" });
    await team.tell({ from: team.member, text });
    (await team.asked()).calls(call("web_search", { query: text }));
    (await team.asked()).calls(...paths.map(fetch));
    await team.settled();
    return (await team.pending())[0].calls.map((one) =>
      new URL((one.arguments as { url: string }).url).href.slice(search.url.length),
    );
  };

  const text = `Compare (${search.url}/a_(b)), with ${search.url}/c?d=1#top.`;
  const paths = ["/a_(b)", "/c?d=1", "/result/2", "/c", "/c?d=1&secret=2", "/result/2?secret", "/result/9"];
  expect(await asked(text, ...paths)).toEqual(paths.slice(3));
  await team.ask({ from: team.member, text: "!stop" });
  await team.reconfigure({ permissions: [...permissions, { deny: "web.fetch" }] });
  await team.tell({ from: team.member, text });
  (await team.asked()).calls(fetch("/c?d=1"));
  expect((await team.finish()).results[0]).toMatch(/^Denied/);
});

test.each([1, 2, 3])(
  "no call runs that one of its task's people could not have made, or under the yes of an ended task (seed %i)",
  async (seed) => {
    const random = seeded(seed * 7919);
    const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)];
    const team = await openTasks({ limits: { messagesPerMinute: 1000 } }, {}, startSlack);
    const people = [team.owner, team.member, team.guest];
    const folders = ["a", "b", "c", "d"];
    const rights = new Map(
      people.map((person) => [
        person,
        new Map(folders.map((name) => [name, pick(["allow", "allow", "ask", "ask", "deny"])])),
      ]),
    );
    const permissions = [...rights].flatMap(([{ id }, own]) =>
      [...own].flatMap(([name, effect]) =>
        effect === "ask"
          ? []
          : { [effect]: "files.write", resource: `shared/${name}/*`, who: team.address(id) },
      ),
    );
    await team.reconfigure({ permissions });
    const { id: thread } = await team.tell({ from: team.owner, ...team.inGroup, text: "Hello" });
    await team.finish();
    const say = (from) => team.tell({ from, ...team.inGroup, thread, text: "More" });
    let [files, written] = [0, 0];

    for (let task = 0; task < 8; task++) {
      const [steerers, granted] = [new Set([pick(people)]), new Set()];
      await say([...steerers][0]);
      for (let step = 0; step < 5; step++) {
        let request = await team.asked();
        const [folder, isHelped, isSteered] = [pick(folders), random() < 0.2, random() < 0.25];
        const path = `${folder}/${++files}.md`;
        const verdicts = [...steerers].map((person) =>
          rights.get(person).get(folder) === "ask" && granted.has(person)
            ? "allow"
            : rights.get(person).get(folder),
        );
        let mayRun = verdicts.every((verdict) => verdict === "allow") && !isSteered;
        if (isSteered) await say([...steerers.add(pick(people))].at(-1));
        else if (isHelped) {
          request.calls(delegate("Write"));
          request = await team.asked();
        }
        request.calls(write(`shared/${path}`));
        await expect.poll(() => team.unanswered.length > 0 || team.isIdle()).toBe(true);

        const [card] = await team.pending();
        if (card) {
          expect(verdicts).not.toContain("deny");
          expect(contentOf(team.shared, path)).toBeUndefined();
          const answer = pick(["once", "task", "deny"] as const);
          await (answer === "deny"
            ? team.api.call("deny", { id: card.id })
            : team.api.call("approve", { id: card.id, duration: answer }));
          if (answer === "task") for (const person of steerers) granted.add(person);
          mayRun = answer !== "deny";
          await expect.poll(() => team.unanswered.length).toBe(1);
        }
        if (isHelped && !isSteered) (await team.asked()).answer("Report");
        expect(contentOf(team.shared, path) !== undefined, `${path} for ${verdicts}`).toBe(mayRun);
        written += Number(mayRun);
      }
      await team.finish();
      // Or the next request might be for a summary.
      await team.ask({ from: team.owner, chat: team.group, thread, text: "!new" });
    }
    expect(written).toBeGreaterThan(3);
  },
);

test("a redirect does not open a private host under web.open", async () => {
  const site = await serve((_, response) => response.writeHead(302, { location: admin }).end());
  const admin = `${site.url.replace("127.0.0.1", "localhost")}/admin`;
  onTestFinished(() => site.close());
  const web = { privateHosts: ["127.0.0.1", "localhost"] };
  const team = await openTasks({ web, permissions: [{ allow: "web.open" }] });
  await team.tell({ from: team.member, text: `Read ${site.url}/page` });
  (await team.asked()).calls(call("web_fetch", { url: `${site.url}/page` }));
  const moved = await team.asked();
  expect(moved.results[0]).toContain("has moved to another host");
  moved.calls(call("web_fetch", { url: admin }));
  await team.settled();
  expect(await team.pending()).toMatchObject([{ resource: "localhost" }]);
});
