import { expect, test } from "vitest";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam, png } from "../support/team.ts";

const refusal = (error: string, status = 400) => ({ status, error });
const imagesIn = ({ messages }) => messages.flatMap(({ images }) => images);
const isImage = (tag: string) => (url: string) => url.endsWith(png(tag).content.toString("base64"));

/** A chat whose first turn has reasoning and a call, and which is refused from then on wherever `refuses` says so. */
async function openChat(refuses) {
  const team = await openTeam(startTelegram);
  const say = async (text: string, files = []) => (await team.ask({ from: team.member, text, files })).text;
  const usual = ({ question, results }) =>
    question.startsWith("look up") && results.length === 0
      ? { reasoning: "An old thought.", calls: [{ name: "chat_search", input: { query: "otter" } }] }
      : "ok";
  team.model.script = usual;
  await say("look up fact-1");
  team.model.script = (request) => refuses(request) || usual(request);

  /** Says something after a restart, and gives the one request that this may take. */
  async function nextRequest(text: string, files = []) {
    await team.restart();
    const before = team.model.requests.length;
    expect(await say(text, files)).toBe("ok");
    expect(team.model.requests).toHaveLength(before + 1);
    return team.model.requests.at(-1);
  }
  return { team, say, nextRequest };
}

test("refused reasoning is left out from then on, and the calls stay", async () => {
  const { say, nextRequest } = await openChat(
    ({ raw }) => raw.includes("old thought") && refusal("Bad request"),
  );
  expect(await say("and now?")).toBe("ok");
  expect((await nextRequest("again")).messages[1].calls).toMatchObject([{ name: "chat_search" }]);
});

test.each([
  refusal("Invalid tool call in the history"),
  refusal("Jinja Exception: roles must alternate", 500),
])("calls that are refused with %j are told as text", async (reply) => {
  const { say, nextRequest } = await openChat(({ raw }) => raw.includes('"tool_calls"') && reply);
  expect(await say("and now?")).toBe("ok");
  expect((await nextRequest("again")).messages[0].text).toMatch(/You called chat_search.*otter.*\nResult: /);
});

test.each([
  refusal("unknown variant image_url"),
  refusal("Could not process the request"),
  refusal("No endpoints found that support image input", 404),
  refusal("image input is not supported", 500),
])("an image that is refused with %j hides neither earlier nor later ones", async (reply) => {
  const { team, say, nextRequest } = await openChat(
    (request) => imagesIn(request).some(isImage("bad")) && reply,
  );
  await say("one", [png("good")]);
  expect(await say("two", [png("bad")])).toBe("ok");
  expect(team.model.requests.at(-1).question).toContain("You cannot see 1 of these images");

  const images = imagesIn(await nextRequest("three", [png("later")]));
  expect(images).toHaveLength(2);
  expect([isImage("good")(images[0]), isImage("later")(images[1])]).toEqual([true, true]);
});

test("an old image that is refused does not hide the one that is asked about", async () => {
  let isStrict = false;
  const { team, say } = await openChat(
    (request) => isStrict && imagesIn(request).some(isImage("bad")) && refusal("Bad image"),
  );
  await say("one", [png("bad")]);
  isStrict = true;
  expect(await say("two", [png("good")])).toBe("ok");
  expect(imagesIn(team.model.requests.at(-1)).map(isImage("good"))).toEqual([true]);
});

test("a message that a filter refuses fails alone, and the chat keeps what came before it", async () => {
  const { say, nextRequest } = await openChat(
    ({ raw }) => raw.includes("taboo") && refusal("Content Exists Risk"),
  );
  expect(await say("a taboo")).toBe('The model "main" refused the request (Content Exists Risk).');
  expect(await say("something else")).toMatch(
    /^ok\s+\(The model's provider refused some of our earlier messages/,
  );
  expect((await nextRequest("again")).raw).toContain("fact-1");
});

test("a past that is refused as a whole is left out for that model, and for no other", async () => {
  const { team, say, nextRequest } = await openChat(
    ({ raw, model }) => model === "fake-model" && raw.includes("fact-1") && refusal("Content Exists Risk"),
  );
  expect(await say("fact-2")).toMatch(/^ok\s+\(The model's provider refused/);
  expect((await nextRequest("again")).raw).toContain("fact-2");

  await team.reconfigure({ models: { main: { ...team.model.settings(), model: "fake-other" } } });
  expect((await nextRequest("and you?")).raw).toContain("fact-1");
});

test("a refusal that has nothing to do with the history leaves all of it in place", async () => {
  let isBroken = true;
  const { say, nextRequest } = await openChat(() => isBroken && refusal("Unknown parameter: top_z"));
  expect(await say("two", [png()])).toContain("refused the request (Unknown parameter: top_z)");
  isBroken = false;
  const request = await nextRequest("three");
  expect(request.raw).toContain("An old thought.");
  expect(imagesIn(request)).toHaveLength(1);
});
