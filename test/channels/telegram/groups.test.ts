import { describe, expect, test } from "vitest";
import { ChannelError } from "../../../channels/port.ts";
import { drain, intercepting, open, refusal, setUp, startFake } from "./harness.ts";

async function askedWith(answer: Response): Promise<boolean> {
  const network = intercepting("/getChatMember", () => answer);
  return (await open((await startFake()).settings, network)).hasMember("-5", "7");
}

describe("membership", () => {
  test("someone is a member until they leave", async () => {
    const setup = await setUp();
    const { fake, channel, ada } = setup;
    const chat = fake.group("Ops", [ada]);
    expect(await channel.hasMember(chat, ada.id)).toBe(true);
    fake.leave(ada, chat);

    for (const id of [ada.id, fake.user("Bob").id, "404", `chat${chat}`]) {
      expect(await channel.hasMember(chat, id)).toBe(false);
    }
    expect(await drain(setup)).toMatchObject([{ text: "/start" }]);
    expect(fake.violations).toEqual([]);
  });

  test.each([
    [{ status: "creator" }, true],
    [{ status: "administrator" }, true],
    [{ status: "restricted", is_member: true }, true],
    [{ status: "restricted", is_member: false }, false],
    [{ status: "kicked" }, false],
    [{ status: "something_new" }, false],
  ])("%j is inside: %s", async (result, isInside) => {
    expect(await askedWith(Response.json({ ok: true, result }))).toBe(isInside);
  });

  test.each([
    ["an admin", refusal(400, "Bad Request: CHAT_ADMIN_REQUIRED")],
    ["500", refusal(500, "Internal Server Error")],
    ["could not be read", Response.json({ ok: true, result: true })],
  ])("it rejects when it cannot tell: %s", async (words, answer) => {
    const asked = askedWith(answer);
    await expect(asked).rejects.toBeInstanceOf(ChannelError);
    await expect(asked).rejects.toThrow(words);
  });
});

test.each([
  [{ chat: "-1001234567890" }, "https://t.me/c/1234567890/42"],
  [{ chat: "-1001234567890", thread: "7" }, "https://t.me/c/1234567890/7/42"],
  [{ chat: "-100123456" }, undefined],
  [{ chat: "1001" }, undefined],
])("the link to a message in %j is %s", async (place, link) => {
  expect(await (await setUp()).channel.linkTo(place, "42")).toBe(link);
});
