import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { type Plan, soak } from "./run.ts";

const LIMIT_SECONDS = 240;
const timeout = (LIMIT_SECONDS + 30) * 1000;

async function shortSoak(plan: Omit<Plan, "seed" | "limitSeconds">) {
  const result = await soak({ seed: 1, limitSeconds: LIMIT_SECONDS, ...plan });
  onTestFinished(result.home.remove);
  return result;
}

test("a short soak loses, repeats, reorders and leaks nothing", { timeout }, async () => {
  const { faults, troubles, evidence, injected } = await shortSoak({ messages: 200, kills: 3 });
  expect([...Object.values(faults).flat(), ...troubles]).toEqual([]);

  const answering = evidence.posts
    .filter(({ text }) => text.startsWith("Answer to"))
    .map(({ platform }) => platform);
  expect([evidence.said.length, injected["kill -9"], new Set(answering).size]).toEqual([200, 3, 7]);
  expect(evidence.effects).not.toEqual([]);
});

test("a Foyer that forgets at a kill which messages it has taken is found out", { timeout }, async () => {
  const { faults } = await shortSoak({
    messages: 120,
    kills: 1,
    afterKill(home) {
      new Sqlite(join(home, "foyer.db")).exec("DELETE FROM receipts").close();
    },
  });
  expect(faults.answeredTwice).not.toEqual([]);
  expect(faults.repeated).not.toEqual([]);
});
