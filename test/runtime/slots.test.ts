import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { Slots } from "../../runtime/core/turns/slots.ts";

/** Work is named by its person: "A" is Ann's message, and "a" her schedule's run. */
function open(size: number) {
  const slots = new Slots(() => size);
  const running: { name: string; end(): void }[] = [];
  const started: string[] = [];
  return {
    started: () => started.join(""),
    async add(names: string) {
      for (const name of names) {
        const claimant = { personId: name.toUpperCase().charCodeAt(0), isUnattended: name >= "a" };
        void slots.run(claimant, () => {
          started.push(name);
          return new Promise((end) => running.push({ name, end }));
        });
      }
      await settle();
    },
    async endOldest(count: number) {
      for (let ended = 0; ended < count; ended++) {
        running.shift().end();
        await settle();
      }
    },
  };
}

test("unattended work holds half of the slots at most, however many people have some", async () => {
  const { add, started } = open(8);
  await add("abcdefgh");
  await add("ABCDE");
  expect(started()).toBe("abcdABCD");
});

test("a message goes before unattended work that has waited longer", async () => {
  const { add, endOldest, started } = open(2);
  await add("ABcdEF");
  await endOldest(5);
  expect(started()).toBe("ABEFcd");
});

test("one person takes half of what is left, so the next starts at once", async () => {
  const { add, started } = open(16);
  await add(`${"a".repeat(20)}b${"A".repeat(20)}B`);
  expect(started()).toBe("aaaabAAAAAAB");
});

test("people who wait are served in turn", async () => {
  const { add, endOldest, started } = open(2);
  await add("aaaabbc");
  await endOldest(6);
  expect(started()).toBe("aabcaba");
});

test("with one slot, messages go one at a time and do not wait for a run", async () => {
  const { add, endOldest, started } = open(1);
  await add("aaBC");
  expect(started()).toBe("aB");
  await endOldest(3);
  expect(started()).toBe("aBCa");
});

test("work that fails gives its slot back", async () => {
  const slots = new Slots(() => 1);
  const claimant = { personId: 1, isUnattended: false };
  const failed = slots.run(claimant, () => Promise.reject(new Error("No.")));
  const next = slots.run(claimant, async () => {});
  await expect(failed).rejects.toThrow("No.");
  await expect(next).resolves.toBeUndefined();
});
