// What a conversation was shown of an entry leaves it when the entry is changed or deleted.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { storeOf, WORD } from "../support/privacy.ts";
import { call, openWorkshop, put } from "../support/workshop.ts";

const OLD = `the door code is ${WORD}`;
const NEW = "the door code is 4711";

/** Its model puts the code into words of its own, whenever it has been shown it. */
async function withEntry(options = {}) {
  const team = await openWorkshop({ permissions: [{ allow: "memory.*" }] }, options);
  const byJob = team.model.script;
  team.model.script = (request) =>
    /job \d+$/.test(request.question) && request.tools.length > 0
      ? byJob(request)
      : `Happy to help.${request.raw.includes(WORD) ? `\nTry ${WORD}.` : ""}`;
  const { name } = await team.api.call("saveMemory", { text: OLD, shared: true });
  const ask = async (text: string) => {
    await team.ask({ from: team.member, text });
    return team.model.requests.at(-1).raw;
  };
  return Object.assign(team, { name, say: ask, file: name.replace("shared/", "") });
}

const SHOWINGS = {
  recall: (team) => team.say("what is the door code?"),
  search: (team) => team.work({ from: team.member }, call("memory_search", { query: "" })),
  read: (team) => team.work({ from: team.member }, call("memory_read", { name: team.name })),
};
const CHANGES = {
  command: (team) => team.ask({ from: team.owner, text: `/forget ${team.name}` }),
  tool: (team) => team.work({ from: team.owner }, call("memory_correct", { name: team.name, text: NEW })),
  API: (team) => team.api.call("correctMemory", { name: team.name, text: NEW }),
  "an edit of the file": (team) => put(team.sharedMemory, team.file, NEW),
  "deleting the file": (team) => rmSync(join(team.sharedMemory, team.file)),
};

test.each([
  ["recall", "command"],
  ["recall", "an edit of the file"],
  ["search", "tool"],
  ["search", "deleting the file"],
  ["read", "API"],
])(
  "an entry that was shown by %s is gone from the next request after a change by %s",
  async (way, change) => {
    const team = await withEntry();
    await SHOWINGS[way](team);
    expect(await team.say("once more, please")).toContain(WORD);

    await CHANGES[change](team);
    const next = await team.say("thanks");
    expect(next).not.toContain(WORD);
    expect(next).toMatch(/once more, please.*Happy to help/s);
  },
);

test("the provider's own copy of an answer goes too, and the person still reads what they were told", async () => {
  const team = await withEntry({ provider: "deepseek" });
  team.model.script = () => ({ reasoning: `It says ${WORD}.`, text: `Try ${WORD}.` });
  await team.say("what is the door code?");
  const { turnId } = storeOf(team).one(
    "SELECT turn_id AS turnId FROM steps WHERE instr(entry -> 'native', ?)",
    WORD,
  );

  await CHANGES.API(team);
  const next = await team.say("and the door code now?");
  expect(next).not.toContain(WORD);
  expect(next).toContain(NEW);
  expect(team.gateway.runtime.repos.timeline.entries(turnId).at(-1).text).toBe(`Try ${WORD}.`);
});

test("a summary that covers it is written anew", async () => {
  const team = await withEntry({ model: { contextTokens: 8000 } });
  await team.say("what is the door code?");
  const summary = () => storeOf(team).get("SELECT summary FROM conversations WHERE summary != ''")?.summary;
  while (!summary()) await team.paste({ from: team.member, text: "and so on ".repeat(390) });
  expect(summary()).toContain(WORD);

  await CHANGES.command(team);
  const asked = team.model.requests.length;
  await team.say("thanks");
  expect(team.model.requests.slice(asked).filter(({ raw }) => raw.includes(WORD))).toEqual([]);
  expect(summary()).toBe("Happy to help.");
});

test("the agent's own calls lose what it saved, within the turn that forgets it", async () => {
  const team = await openWorkshop({ permissions: [{ allow: "memory.*" }] });
  await team.work({ from: team.member }, call("memory_save", { text: OLD }));
  const [name] = readdirSync(team.ownMemory(team.member));
  await team.work({ from: team.member }, call("memory_forget", { name }), call("memory_save", { text: NEW }));
  expect(team.model.requests.at(-1).raw).not.toContain(WORD);
  expect(team.model.requests.at(-1).raw).toContain(NEW);
});

test("a change elsewhere in the file takes nothing from the conversation", async () => {
  const team = await withEntry();
  await SHOWINGS.recall(team);
  put(team.sharedMemory, team.file, `Notes\n${OLD}\n`);
  expect(await team.say("thanks")).toContain(`Try ${WORD}.`);
});
