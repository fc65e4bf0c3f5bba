import { expect, test } from "vitest";
import { hasClearName } from "../../runtime/core/naming.ts";
import { columnsWith, storeOf } from "../support/privacy.ts";
import { call, openWorkshop, write } from "../support/workshop.ts";

test("a name is clear unless it could be taken for another person's or a group's", async () => {
  const team = await openWorkshop();
  await team.ask({ from: team.member, ...team.inGroup, text: "hello" });
  const isClear = (name: string) =>
    hasClearName({ address: "telegram:9", personId: 99, name }, storeOf(team));

  const alike = ["Olga", "OLGA ", "0Iga", "Ólga", "Ol\u200bga\u3164", "Ｏｌｇａ", "Мах", "rnax", "#crew"];
  const doubtful = ["Olga".padEnd(80, "\u200b").concat("x"), "Ꭺnna", "🙂", "9", ""];
  expect([...alike, ...doubtful].filter(isClear)).toEqual([]);
  expect(["Olga K", "Иван", "Søren", "王Max", "김민준"].filter((name) => !isClear(name))).toEqual([]);
});

test("a card gives names, and adds an address once a name could mislead", async () => {
  const team = await openWorkshop();
  const [max, crew] = [team.member.id, team.group].map(team.address);
  await team.ask({ from: team.member, ...team.inGroup, text: "hello" });
  async function card(): Promise<string> {
    await team.work({ from: team.member }, call("chat_post", { to: "Crew", text: "Hello" }));
    const { text } = team.card(team.owner);
    await team.decide();
    return text;
  }

  const plain = await card();
  expect(plain).toMatch(/Max, a member, asks.*To Crew:.*posting to another chat \(Crew\)/s);
  expect(plain).not.toContain("telegram:");
  expect(team.direct(team.owner).at(-1)).toMatch(/^Approved by Owner \(once\)/);

  for (const name of ["Мах", "crew"]) await team.ask({ from: team.platform.user(name), text: "hello" });
  const careful = await card();
  expect(careful).toContain(`Max (${max}), a member, asks`);
  expect(careful).toContain(`To Crew (${crew}):`);
});

test("erasing a person finds the notices that have only their name", async () => {
  const team = await openWorkshop({ budgets: { person: { tokensPerDay: 1 } } });
  const from = team.platform.user("Yxgardt_B");
  const who = team.address(from.id);
  await team.ask({ from, text: "let me in" });
  await team.api.call("admitPerson", { who });
  for (const _ of [1, 2]) await team.work({ from }, write("a.md"));
  expect(team.direct(team.owner).at(-1)).toMatch(/budget for Yxgardt_B is spent/);

  await team.api.call("erasePerson", { who });
  expect(columnsWith(storeOf(team), "Yxgardt")).toEqual([]);
});
