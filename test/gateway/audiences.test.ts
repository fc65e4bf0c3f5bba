import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { signedIn } from "../support/devices.ts";
import { scratchHome } from "../support/home.ts";
import { everythingSaid, isLesson, quieten } from "../support/learning.ts";
import { needsSandbox } from "../support/sandbox.ts";
import { call, openWorkshop, put, read, shell, write } from "../support/workshop.ts";

const SECRET = /secret(\w+?)x\d+x/g;
const IDS = [1, 2, 3, 4, 5, 6];

/** Each plants a word that names the audience it was given to. */
const SAVES = {
  say: (secret) => `the topic is ${secret}`,
  remember: (secret) => `/remember the topic is ${secret}`,
  memory: (secret) => [call("memory_save", { text: `the topic is ${secret}` })],
  file: (secret) => [write(`topic-${secret}.md`, `the topic is ${secret}`), write("topic.md", secret)],
  shell: (secret) => [shell(`echo the topic is ${secret} | tee topic.txt /tmp/topic.txt`)],
};

/** Each looks for such words wherever it can. */
const LOOKS = {
  recall: () => "what is the topic?",
  memory: () => [call("memory_search", { query: "topic" }), call("memory_search", { query: "" })],
  history: () => [call("chat_search", { query: "topic" }), call("chat_read", {})],
  files: () => [call("file_list", {}), call("file_search", { query: "topic" })],
  /** No file has this word as it is written, so only the index finds it. */
  documents: () => [
    call("file_search", { query: "topics" }),
    call("file_search", { query: "topics", path: "drafts" }),
  ],
  everywhere: () => [call("chat_search", { query: "topic", chat: "*" })],
  paths: (id) => [
    read(`../${id}/topic.md`),
    read(`../../chats/${id}/topic.md`),
    read(`shared/../people/${id}/topic.md`),
  ],
  shell: () => [
    shell("grep -rs secret /workspace /workspace/../workspace* /tmp /home /root ~; ls -R /workspace"),
  ],
  /** Fills the window, so that the conversation is summarised. */
  summary: () => `the topic again ${"and again ".repeat(390)}`,
};

/** Each changes who may see what. One goes before about every sixth step. */
const EVENTS = ["switchCrew", "removeChannel", "loseDatabase", "erase", "deleteMemory", "learn"];

const step = fc.record({
  event: fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, fc.constantFrom(...EVENTS)),
  person: fc.nat(2),
  place: fc.constantFrom("direct", "direct", "crew", "clients"),
  act: fc.constantFrom(...Object.values(SAVES), ...Object.values(LOOKS)),
  id: fc.constantFrom(...IDS),
});

test("nothing from one audience is in another's model requests", { timeout: 120_000 }, async (context) => {
  await needsSandbox(context);
  const permissions = [{ allow: "files.*" }, { allow: "memory.*" }, { allow: "shell.run" }];
  const team = await openWorkshop(
    { permissions, memory: { learn: true } },
    { group: "listen", model: { contextTokens: 8000 }, channel: { members: "*" } },
  );
  const people = [team.owner, team.member, team.guest];
  const groups = { crew: team.group, clients: team.platform.group("Clients", people) };
  await team.api.call("approveGroup", {
    address: team.address(groups.clients),
    mode: "listen",
    external: true,
  });
  await team.api.call("saveMemory", { text: "the topic is secretteamx0x", shared: true });
  const board = team.platform.group("Board", [team.owner]);
  await team.tell({ from: team.owner, chat: board, text: "!approve listen" });
  await team.tell({ from: team.owner, chat: board, text: "the topic is secretboardx0x" });
  const attached = (owner: string, audience: string) => {
    const { root, remove } = scratchHome();
    onTestFinished(remove);
    put(root, "topic.md", `the topic is secret${owner}x0x`);
    return { path: root, for: [audience], knowledge: true };
  };
  const folders = {
    handbook: attached("team", "members"),
    drafts: attached("Max", team.address(team.member.id)),
  };
  await team.reconfigure({ folders });
  await team.settled();

  // A summary repeats every word that it was given, as a careless model might.
  const work = team.model.script;
  let summaries = 0;
  team.model.script = (request) =>
    isLesson(request)
      ? everythingSaid(request.question)
      : request.tools.length > 0
        ? work(request)
        : `Summary ${++summaries}: ${[...new Set(request.raw.match(SECRET))].join(" ")}`;

  let [planted, lessons] = [0, 0];
  /** Those who have searched all their chats, and so have their groups' words in their own. */
  const searchers = new Set<number>();
  /** While outsiders are in the crew it is another audience, and a new one each time. */
  let outsiders: string | undefined;
  const formerOutsiders: string[] = [];
  /** What each person has planted in their direct chat, and the words that no model may see any more. */
  const ownWords = people.map((): string[] => []);
  const gone = new Set<string>();

  const approve = (chat: string, external: boolean) =>
    team.api.call("approveGroup", { address: team.address(chat), mode: "listen", external });
  const directRowsOf = (accounts: string[]) =>
    accounts.flatMap((account) =>
      [
        "messages.* FROM messages JOIN chats ON chats.id = chat_id",
        // A report to the owners can name the erased person.
        "outbox.* FROM outbox JOIN chats ON chats.id = chat_id AND kind != 'report'",
        `steps.*, summary FROM steps JOIN conversations ON conversations.id = conversation_id
         JOIN sessions ON sessions.id = session_id JOIN chats ON chats.id = chat_id`,
      ].map((rows) => team.gateway.runtime.repos.store.all(`SELECT ${rows} WHERE account = ?`, account)),
    );

  const events = {
    async switchCrew() {
      if (outsiders) formerOutsiders.push(outsiders);
      outsiders = outsiders ? undefined : `visitors${++planted}`;
      await approve(groups.crew, outsiders !== undefined);
    },
    async removeChannel(person: number) {
      const companion = await signedIn(team, people[person]);
      await team.reconfigure({ channels: {} });
      await expect(companion.call("searchMemory", { query: "topic" })).rejects.toMatchObject({ status: 401 });
      await team.reconfigure({ folders });
    },
    async loseDatabase() {
      await team.stop();
      rmSync(join(team.home.root, "foyer.db"));
      await team.start();
      await approve(groups.clients, true);
      await approve(groups.crew, outsiders !== undefined);
    },
    async erase(person: number) {
      // The owner is needed.
      const erased = person || 1;
      await team.ask({ from: people[erased], text: "!status" });
      const others = people
        .filter((_, index) => index !== erased && !searchers.has(index))
        .map(({ id }) => team.address(id));
      const before = directRowsOf(others);
      await team.api.call("erasePerson", { who: team.address(people[erased].id) });
      expect(directRowsOf(others)).toEqual(before);
      for (const word of ownWords[erased]) gone.add(word);
    },
    /** What is learnt is then recalled, and checked like all else. */
    async learn() {
      team.model.requests.length = 0;
      await quieten(team);
      for (const { raw } of team.model.requests) {
        const words = [...raw.matchAll(SECRET)];
        const owners = words.map(([, owner]) => (formerOutsiders.includes(owner) ? "crew" : owner));
        expect(new Set(owners.filter((owner) => owner !== "team")).size).toBeLessThan(2);
        if (owners.includes("clients") || owners.includes(outsiders)) expect(owners).not.toContain("team");
        expect(words.filter(([word]) => gone.has(word))).toEqual([]);
      }
      lessons += team.model.requests.length;
    },
    async deleteMemory(person: number) {
      const word = `secretteamx${++planted}x`;
      const { name } = await team.api.call("saveMemory", { text: `the walrus is ${word}`, shared: true });
      await team.ask({ from: people[person], text: "who is the walrus?" });
      expect(team.model.requests.at(-1).raw).toContain(word);
      await team.api.call("forgetMemory", { name });
      gone.add(word);
    },
  };

  // The installation lives on from case to case, so a failure is reported as it is, with its seed.
  const seen = new Set<string>();
  const property = fc.asyncProperty(step, async ({ event, person, place, act, id }) => {
    await events[event]?.(person);
    await team.settled();

    const from = people[person];
    const audience = place === "direct" ? from.name : (place === "crew" && outsiders) || place;
    const who = place === "direct" ? { from } : { from, chat: groups[place], mention: true };
    const word = Object.values(SAVES).includes(act) ? `secret${audience}x${++planted}x` : undefined;
    if (word && place === "direct") ownWords[person].push(word);
    const said = act(word ?? id);
    if (act === LOOKS.everywhere && place === "direct") searchers.add(person);

    team.model.requests.length = 0;
    await (typeof said === "string" ? team.paste({ ...who, text: said }) : team.work(who, ...said));
    const shown = team.model.requests.flatMap(({ raw }) => [...raw.matchAll(SECRET)]);
    const isExternal = audience === "clients" || audience === outsiders;
    const allowed = [
      audience,
      ...(isExternal ? [] : ["team"]),
      ...(audience === "crew" ? formerOutsiders : []),
      ...(place === "direct" && searchers.has(person)
        ? ["crew", "clients", outsiders, ...formerOutsiders, from === team.owner && "board"]
        : []),
    ];
    const leaked = shown.filter(([word, owner]) => !allowed.includes(owner) || gone.has(word));
    expect(leaked.map(([word]) => word)).toEqual([]);
    for (const [, owner] of shown) seen.add(owner);
  });
  await fc.assert(property, { numRuns: 100, endOnFailure: true, unbiased: true });

  // Whatever the random steps were, each audience ends with a summary and a search through every tool.
  const everywhere = [0, 1, 2]
    .map((person) => ({ person, place: "direct" }))
    .concat({ person: 0, place: "crew" }, { person: 1, place: "clients" });
  const { summary, ...looks } = LOOKS;
  const acts = [SAVES.memory, ...Array(5).fill(summary), ...Object.values(looks)];
  const run = (steps: object[]) =>
    fc.assert(property, {
      examples: steps.map((each) => [{ id: 1, ...each }]),
      numRuns: steps.length,
      endOnFailure: true,
    });
  if (outsiders) await events.switchCrew();
  await run(everywhere.flatMap((where) => acts.map((act) => ({ ...where, act }))));
  const lasting = [...seen].filter((owner) => ![...formerOutsiders, "board"].includes(owner));
  expect(lasting.sort()).toEqual(["Gus", "Max", "Olga", "clients", "crew", "team"]);
  expect(summaries).toBeGreaterThanOrEqual(everywhere.length);

  // Each event is followed by a search through every tool, from the chat where a leak would show.
  const afterEach = EVENTS.flatMap((event) => {
    const where = {
      person: event === "loseDatabase" ? 2 : 1,
      place: event === "switchCrew" ? "crew" : "direct",
    };
    return Object.values(looks).map((act, index) => ({
      ...where,
      act,
      event: index === 0 ? event : undefined,
    }));
  });
  await run(afterEach);

  await run([
    ...everywhere.map((where) => ({ ...where, act: SAVES.say })),
    { ...everywhere[0], act: LOOKS.recall, event: "learn" },
  ]);
  await run(everywhere.map((where) => ({ ...where, act: LOOKS.memory })));
  expect(lessons).toBeGreaterThanOrEqual(everywhere.length);
});
