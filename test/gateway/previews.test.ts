import { describe, expect, test } from "vitest";
import { NEVER } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { gate, openTeam, PLATFORMS } from "../support/team.ts";

/** Streams the chunks, each only once the one before it is visible in the chat. Gives the messages at the end. */
async function streamSlowly(team, chunks: string[]) {
  const gates = chunks.map(gate);
  team.model.script = () => ({
    text: (async function* () {
      for (const [index, chunk] of chunks.entries()) {
        yield chunk;
        if (index < chunks.length - 1) await gates[index].opened;
      }
    })(),
  });

  const chat = team.platform.direct(team.member);
  const before = team.platform.messages(chat).length;
  await team.tell({ from: team.member, text: "go" });
  for (const [index, { open }] of gates.slice(0, -1).entries()) {
    await team.clock.hurry(() => team.platform.messages(chat)[before]?.versions.length === index + 1, 3100);
    open();
  }
  await team.settled();
  return team.platform.messages(chat).slice(before);
}

describe.each(PLATFORMS)("on $name", ({ start }) => {
  test("a slow answer grows in one message, which becomes the reply", async () => {
    const team = await openTeam(start);
    const [reply, ...others] = await streamSlowly(team, ["One", " two", " three."]);

    expect(reply.versions).toEqual(["One …", "One two …", "One two three."]);
    expect(others).toEqual([]);
  });

  test("a mass mention split across chunks pings nobody, in previews either", async () => {
    const team = await openTeam(start);
    const [reply] = await streamSlowly(team, ["Hey <!chan", "nel> and @every", "one, and <!here>", "!"]);

    expect(reply.text).toBe("Hey <!channel> and @everyone, and <!here>!");
    expect(team.platform.pings).toEqual([]);
  });

  test("bold, a link and a table look the same as a reply, in place of a preview, and as a notice", async () => {
    const team = await openTeam(start);
    const markdown =
      "**Totals** from [the sheet](https://example.com/q3?a=1&b=2)\n\n| Team | Sum |\n|---|--:|\n| Ops | 12 |";
    team.model.script = () => markdown;
    const reply = await team.ask({ from: team.member, text: "quick" });
    const previewed = await streamSlowly(team, [markdown.slice(0, 70), markdown.slice(70)]);

    const { records, owners } = team.gateway.basics;
    await team.ask({ from: team.owner, text: "!new" });
    await records.store.write(() => owners.tell(markdown));
    await team.settled();
    const notice = team.platform.messages(team.platform.direct(team.owner))[1];

    expect(reply.markup).toContain("https://example.com/q3");
    expect([...previewed, notice].map((message) => message.markup)).toEqual([reply.markup, reply.markup]);
    expect(team.platform.unfurled).toEqual([]);
  });

  test("the start of a long answer replaces the preview, and the rest follows", async () => {
    const team = await openTeam(start);
    const paragraphs = Array.from(
      { length: 30 },
      (_, index) => `Paragraph ${index}: ${"word ".repeat(60).trim()}`,
    );
    const messages = await streamSlowly(team, [paragraphs[0], `\n\n${paragraphs.slice(1).join("\n\n")}`]);

    expect(messages[0].versions).toHaveLength(2);
    expect(messages.flatMap((message) => message.text.split("\n\n"))).toEqual(paragraphs);
  });

  test("a preview that a stop left behind is replaced after the next start", async () => {
    const team = await openTeam(start);
    team.model.script = () => ({ text: halfAnAnswer() });
    await team.tell({ from: team.member, text: "go" });
    await team.clock.hurry(() => team.direct(team.member).length === 1);

    team.model.script = () => "The whole answer.";
    await team.restart();
    await team.settled();
    expect(team.direct(team.member)).toEqual(["The whole answer."]);
  });

  test("stopping a turn takes its preview away", async () => {
    const team = await openTeam(start);
    team.model.script = () => ({ text: halfAnAnswer() });
    await team.tell({ from: team.member, text: "go" });
    await team.clock.hurry(() => team.direct(team.member).length === 1);

    await team.ask({ from: team.member, text: "!stop" });
    expect(team.direct(team.member)).toEqual(["Stopped."]);
  });

  test("a preview that fails costs the reply nothing", async () => {
    const team = await openTeam(start);
    const refused = gate();
    team.platform.onSend = ({ markup }) => {
      if (!markup.endsWith("…")) return undefined;
      refused.open();
      return "forbidden";
    };
    team.model.script = () => ({ text: halfAnAnswer(refused.opened) });

    await team.tell({ from: team.member, text: "go" });
    await team.clock.hurry(team.isIdle, 1000);
    expect(team.direct(team.member)).toEqual(["Half and half"]);
  });
});

test("on Slack, a preview whose post was never confirmed is found and replaced", async () => {
  const team = await openTeam(startSlack);
  const posted = gate();
  team.platform.onSend = () => {
    posted.open();
    return "lostAnswer";
  };
  team.model.script = () => ({ text: halfAnAnswer(posted.opened) });

  await team.tell({ from: team.member, text: "go" });
  await team.clock.hurry(team.isIdle, 1000);
  expect(team.platform.messages()).toMatchObject([{ versions: ["Half …", "Half and half"] }]);
});

async function* halfAnAnswer(rest: Promise<void> = NEVER) {
  yield "Half";
  await rest;
  yield " and half";
}
