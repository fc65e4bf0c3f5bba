import { expect, test } from "vitest";
import { LocalChannel } from "../../channels/local/index.ts";
import { signedIn } from "../support/devices.ts";
import { mcp } from "../support/integrations.ts";
import { halfAnAnswer } from "../support/streaming.ts";
import { contentOf, openWorkshop, put, read, write } from "../support/workshop.ts";

const say = (api, session_id: string, instruction: string) => api.call("run", { session_id, instruction });
const itemsOf = async (api, session_id: string) =>
  (await api.call("listSessionTurns", { session_id })).items.reverse();

async function sendAndHangUp(api, message) {
  for await (const { type } of api.stream("run", message)) if (type === "accepted") return;
}

test("a turn is told in order, and a call that waited is told of once, in the turn that made it", async () => {
  const team = await openWorkshop();
  put(team.shared, "rota.md", "Monday: Max");
  const calls = [
    read("shared/rota.md"),
    mcp("file_read", { path: "nowhere\u202e.md" }),
    write("shared/new.md"),
    read("shared/new.md"),
  ];
  team.model.script = ({ question }) =>
    question === "go" ? { text: "The rota is shared.", calls } : "Written.";
  const { approval_id } = await say(team.api, "work", "go");
  expect((await team.api.call("listSessions", {})).sessions).toMatchObject([
    { title: "go", state: "waiting" },
  ]);
  await team.decide();

  const [asked, continued] = await itemsOf(team.api, "work");
  expect(asked).toMatchObject({
    state: "parked",
    asked: { text: "go" },
    approval: { id: approval_id, state: "approved" },
    parts: [
      { text: "The rota is shared." },
      { number: 1, tool: "file_read", gist: "shared/rota.md", state: "done" },
      { number: 2, tool: "file_read", gist: "nowhere\\u{202e}.md", state: "failed" },
    ],
  });
  expect(continued).toMatchObject({
    asked: null,
    parts: [
      { tool: "file_write", state: "done" },
      { tool: "file_read", state: "done" },
      { text: "Written." },
    ],
  });
  const step = await team.api.call("getSessionStep", { session_id: "work", turn_id: asked.id, number: 1 });
  expect(JSON.parse(step.arguments)).toEqual({ path: "shared/rota.md" });
  expect(step.result).toContain("Monday: Max");
});

test("a turn that is being written comes with its draft, and a failed one with its reason", async () => {
  const team = await openWorkshop();
  team.model.script = () => ({ text: halfAnAnswer() });
  await sendAndHangUp(team.api, { session_id: "s", instruction: "slowly" });
  await expect.poll(() => itemsOf(team.api, "s")).toMatchObject([{ state: "running", draft: "Half" }]);

  await say(team.api, "s", "/stop");
  team.model.script = () => ({ status: 400, error: "No credit." });
  await say(team.api, "s", "again");
  expect(await itemsOf(team.api, "s")).toMatchObject([
    { state: "cancelled", draft: "", failure: null },
    { type: "note", text: "Stopped." },
    { state: "failed", failure: expect.stringContaining("No credit") },
  ]);
});

test("pages of sessions and of turns leave nothing out and repeat nothing", async () => {
  const team = await openWorkshop();
  for (const id of ["a", "b/c", "d", "a"]) await say(team.api, id, `about\n${id}`);
  for (const text of ["/stop", "more", "/nothing"]) await say(team.api, "a", text);
  await say(team.api, "only a command", "/help");

  async function all(name, input, field: string) {
    const found = [];
    for (let before: string; before !== null; ) {
      const page = await team.api.call(name, { ...input, limit: 2, before });
      found.push(...page[field]);
      before = page.next;
    }
    return found;
  }
  expect((await all("listSessions", {}, "sessions")).map(({ id, title }) => `${id}: ${title}`)).toEqual([
    "a: about a",
    "d: about d",
    "b/c: about b/c",
  ]);
  const items = await all("listSessionTurns", { session_id: "a" }, "items");
  expect(items.map(({ type }) => type)).toEqual(["note", "turn", "note", "turn", "turn"]);
  expect(items.reverse()).toEqual(await itemsOf(team.api, "a"));
  await expect(team.api.call("listSessions", { before: "yesterday" })).rejects.toThrow(
    "`next` of an earlier page",
  );
});

test("each person has only their own sessions, turns and steps, an owner too", async () => {
  const team = await openWorkshop();
  const people = {
    terminal: team.api,
    olga: await signedIn(team, team.owner),
    max: await signedIn(team, team.member),
  };
  await team.ask({ from: team.member, text: "in the direct chat" });
  team.model.script = ({ question, results }) => (results.length > 0 ? "Done." : { calls: [read(question)] });
  const turnIds = [];
  for (const [name, api] of Object.entries(people)) {
    turnIds.push((await say(api, "same", name)).turn_id);
    await say(api, "same", `/${name}`);
  }

  for (const [index, [name, api]] of Object.entries(people).entries()) {
    expect((await api.call("listSessions", {})).sessions).toMatchObject([{ id: "same", title: name }]);
    expect(await itemsOf(api, "same")).toMatchObject([
      { asked: { text: name } },
      { type: "note", text: expect.stringContaining(`/${name}`) },
    ]);
    const stepOf = (turn_id: number) =>
      api.call("getSessionStep", { session_id: "same", turn_id, number: 1 });
    expect((await stepOf(turnIds[index])).arguments).toContain(name);
    for (const other of turnIds.toSpliced(index, 1))
      await expect(stepOf(other)).rejects.toMatchObject({ status: 404 });
  }
});

test("the choices name the model that a session would use, and nothing else of it", async () => {
  const team = await openWorkshop();
  await team.reconfigure({ models: { main: team.model.settings(), quick: team.model.settings() } });
  const max = await signedIn(team, team.member);
  await say(max, "s", "/model quick");

  const modelsOf = async (api) => (await api.call("getSessionChoices", { session_id: "s" })).models;
  expect(await modelsOf(max)).toEqual([
    { id: "main", is_default: false },
    { id: "quick", is_default: true },
  ]);
  expect(await modelsOf(team.api)).toEqual([
    { id: "main", is_default: true },
    { id: "quick", is_default: false },
  ]);
});

test("every file of a caller who hangs up at once is saved", async () => {
  const team = await openWorkshop();
  const max = await signedIn(team, team.member);
  const attachments = Array.from({ length: 20 }, (_, n) => ({ name: `${n}.txt`, data: btoa(`file ${n}`) }));
  await sendAndHangUp(max, { session_id: "s", instruction: "", attachments });
  await team.settled();

  const [{ asked }] = await itemsOf(max, "s");
  expect(asked.files.map(({ path }) => path && contentOf(team.ownFolder(team.member), path))).toEqual(
    attachments.map(({ data }) => atob(data)),
  );
  expect((await max.call("listSessions", {})).sessions).toMatchObject([{ title: "0.txt" }]);
});

test("an upload outlasts its caller only if it is awaited, and only until it is read", async () => {
  const local = new LocalChannel();
  const file = { name: "a.txt", mediaType: "text/plain", content: Buffer.from("a") };
  const { attachments, close } = local.open([file, file]);
  const [awaited, unwanted] = attachments;
  const download = ({ ref }) => local.files.download(ref, new AbortController().signal);
  close([awaited]);

  await download(awaited);
  for (const gone of [awaited, unwanted]) await expect(download(gone)).rejects.toThrow("interrupted");
});
