import fc from "fast-check";
import { expect, test } from "vitest";
import { needsSandbox } from "../support/sandbox.ts";
import { call, openWorkshop, read, shell, write } from "../support/workshop.ts";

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

const step = fc.record({
  person: fc.nat(2),
  place: fc.constantFrom("direct", "direct", "crew", "clients"),
  act: fc.constantFrom(...Object.values(SAVES), ...Object.values(LOOKS)),
  id: fc.constantFrom(...IDS),
});

test("nothing from one audience is in another's model requests", { timeout: 120_000 }, async (context) => {
  await needsSandbox(context);
  const permissions = [{ allow: "files.*" }, { allow: "memory.*" }, { allow: "shell.run" }];
  const team = await openWorkshop(
    { permissions },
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
  await team.settled();

  // A summary repeats every word that it was given, as a careless model might.
  const work = team.model.script;
  let summaries = 0;
  team.model.script = (request) =>
    request.tools.length > 0
      ? work(request)
      : `Summary ${++summaries}: ${[...new Set(request.raw.match(SECRET))].join(" ")}`;

  // The installation lives on from case to case, so a failure is reported as it is, with its seed.
  let planted = 0;
  const seen = new Set<string>();
  const property = fc.asyncProperty(step, async ({ person, place, act, id }) => {
    const from = people[person];
    const audience = place === "direct" ? from.name : place;
    const who = place === "direct" ? { from } : { from, chat: groups[place], mention: true };
    const said = act(Object.values(SAVES).includes(act) ? `secret${audience}x${++planted}x` : id);

    team.model.requests.length = 0;
    await (typeof said === "string" ? team.ask({ ...who, text: said }) : team.work(who, ...said));
    const shown = team.model.requests.flatMap(({ raw }) =>
      [...raw.matchAll(SECRET)].map((match) => match[1]),
    );
    const allowed = place === "clients" ? [audience] : [audience, "team"];
    expect(shown.filter((owner) => !allowed.includes(owner))).toEqual([]);
    for (const owner of shown) seen.add(owner);
  });
  await fc.assert(property, { numRuns: 100, endOnFailure: true, unbiased: true });

  // Whatever was drawn, each audience ends with a summary and a look by every road.
  const everywhere = [0, 1, 2]
    .map((person) => ({ person, place: "direct" }))
    .concat({ person: 0, place: "crew" }, { person: 1, place: "clients" });
  const { summary, ...looks } = LOOKS;
  const acts = [SAVES.memory, ...Array(5).fill(summary), ...Object.values(looks)];
  const examples = everywhere.flatMap((where) => acts.map((act) => [{ ...where, act, id: 1 }]));
  await fc.assert(property, { examples, numRuns: examples.length, endOnFailure: true });
  expect([...seen].sort()).toEqual(["Gus", "Max", "Olga", "clients", "crew", "team"]);
  expect(summaries).toBeGreaterThanOrEqual(everywhere.length);
});
