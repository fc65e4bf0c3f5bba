import { expect, test } from "vitest";
import { intercepting, open, outgoing, setUp } from "./harness.ts";

const draft = (markup: string) => outgoing(markup, { draft: true });

test("a preview in a group costs a call an update, and another process can finish it, twice", async () => {
  const { fake, channel } = await setUp();
  const place = { chat: fake.group("Crew") };
  const { id } = await channel.send(place, draft("One"));
  const before = fake.requests.length;
  await channel.edits.apply(place, id, draft("One two"));
  expect([fake.requests.length - before, fake.cards.states()]).toEqual([1, ["2"]]);

  const { edits } = await open(fake.settings);
  for (const text of ["Done", "Done again"])
    expect(await edits.apply(place, id, outgoing(text))).toEqual({ kind: "sent", id });
  expect(fake.messages()).toMatchObject([{ versions: ["One", "One two", "Done", "Done again"] }]);
  expect(fake.cards.states()).toEqual(["3"]);

  await edits.remove(place, id);
  expect(fake.messages()).toEqual([]);
});

test("a card that cannot be recalled is emptied and closed", async () => {
  const refusal = () => Response.json({ code: "invalid.processQueryKey" }, { status: 400 });
  const { fake, channel, place } = await setUp(intercepting("batchRecall", refusal));
  const { id } = await channel.send(place, draft("Half"));
  expect((await channel.edits.remove(place, id)).kind).toBe("sent");
  expect([fake.messages()[0].text, fake.cards.states()]).toEqual(["", ["3"]]);
});

test("a card that is not allowed, or not delivered, is refused", async () => {
  const { fake, channel, place } = await setUp();
  expect((await channel.send({ chat: "cidgone==" }, draft("hi"))).kind).toBe("refused");
  fake.cards.isPermitted = false;
  expect((await channel.send(place, draft("hi"))).remedy).toMatch(/Card\.Instance\.Write.*Grant/);
});

test("an ordinary message is neither changed nor removed, at no cost", async () => {
  const { fake, channel, place } = await setUp();
  const { id } = await channel.send(place, outgoing("hi"));
  const before = fake.requests.length;
  expect((await channel.edits.apply(place, id, outgoing("ho"))).kind).toBe("refused");
  expect((await channel.edits.remove(place, id)).kind).toBe("refused");
  expect(fake.requests).toHaveLength(before);
});
