import { expect, test } from "vitest";
import { Refusal } from "../../fakes/discord/refusal.ts";
import { roleShape, VIEW_CHANNEL } from "../../fakes/discord/shapes.ts";
import { setUp } from "./harness.ts";

const ADMINISTRATOR = "8";

test("a channel's people are those whom its roles and overwrites let in, without bots", async () => {
  const { fake, ada, channel } = await setUp();
  const { home } = fake.world;
  const people = ["Staff", "Banned", "Admin", "Owner", "Outside"].map((name) => fake.user(name));
  const [staff, banned, admin, owner] = people;
  const chat = fake.group("board", [ada, fake.user("Parrot", { bot: true })]);
  home.shape.owner_id = owner.id;
  home.shape.roles.push(
    roleShape("1", "staff", "0"),
    roleShape("2", "muted", "0"),
    roleShape("3", "admin", ADMINISTRATOR),
  );
  home.members.get(staff.id).roles.push("1", "2");
  home.members.get(banned.id).roles.push("1");
  home.members.get(admin.id).roles.push("2", "3");
  fake.world
    .channel(chat)
    .permission_overwrites.push(
      { id: "1", type: 0, allow: VIEW_CHANNEL, deny: "0" },
      { id: "2", type: 0, allow: "0", deny: VIEW_CHANNEL },
      { id: banned.id, type: 1, allow: "0", deny: VIEW_CHANNEL },
    );

  expect((await channel.members(chat)).map(({ name }) => name)).toEqual(["Ada", "Staff", "Admin", "Owner"]);
  const answers = await Promise.all(people.map(({ id }) => channel.hasMember(chat, id)));
  expect(answers).toEqual([true, false, true, true, false]);
});

test("a private thread has only the people who were added to it", async () => {
  const { fake, ada, chat, channel } = await setUp();
  const bob = fake.user("Bob");
  const thread = fake.privateThread(chat, "salaries", [ada]);
  expect(await channel.members(thread)).toEqual([{ ...ada, kind: "person", aliases: ["ada"] }]);
  expect([await channel.hasMember(thread, ada.id), await channel.hasMember(thread, bob.id)]).toEqual([
    true,
    false,
  ]);
});

test("someone who has left is no member, and a failure is no answer", async () => {
  const { fake, ada, chat, channel } = await setUp();
  expect(await channel.hasMember(chat, ada.id)).toBe(true);
  fake.world.home.members.delete(ada.id);
  expect(await channel.hasMember(chat, ada.id)).toBe(false);

  fake.rest.onCall = (call) => (call.includes("/members/") ? new Refusal(500, 0, "Oops") : undefined);
  await expect(channel.hasMember(chat, ada.id)).rejects.toMatchObject({ permanent: false });
});

test("only the whole list needs the Server Members intent", async () => {
  const { fake, ada, chat, channel } = await setUp();
  fake.world.withheld.add("serverMembers");
  await expect(channel.members(chat)).rejects.toThrow("Server Members intent");
  expect(await channel.hasMember(chat, ada.id)).toBe(true);
});
