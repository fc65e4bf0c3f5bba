// npm run soak -- [--seed 1] [--messages 10000] [--kills 200] [--limit-seconds 1800]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "./evidence.ts";
import { soak } from "./run.ts";

const DEFAULTS = { seed: 1, messages: 10_000, kills: 200, "limit-seconds": 1800 };
const MAX_SHOWN = 10;

const TITLES = {
  lost: "Lost",
  answeredTwice: "Answered twice",
  outOfOrder: "Out of order",
  repeated: "Side effects repeated, or had though declined",
  leaked: "Leaked between audiences",
  saidToNobody: "Dropped by the platform while Foyer was away",
  cutOff: "Lost in transit when the connection dropped",
  unconfirmed: "Sent twice where the platform cannot tell",
  interrupted: "Side effects stopped by a kill, with the model told",
};

const { "limit-seconds": limitSeconds, ...plan } = readFlags();
console.log(
  `Seed ${plan.seed}: ${plan.messages} messages and ${plan.kills} kills, in at most ${limitSeconds} s.`,
);
const { evidence, faults, apart, troubles, injected, seconds, home } = await soak({
  ...plan,
  limitSeconds,
  afterKill(_home, kills) {
    if (kills % 20 === 0) console.log(`${kills} kills`);
  },
});

const verbs = [...groupBy(evidence.said, ({ verb }) => verb)].map(([verb, { length }]) => [verb, length]);
console.log(`\n${evidence.said.length} messages in ${Math.round(seconds)} s: ${listed(verbs)}.`);
console.log(
  `${evidence.requests.length} model requests, ${evidence.sends.length} sends, ${evidence.effects.length} side effects.`,
);
console.log(`Faults: ${listed(Object.entries(injected))}.\n`);
for (const [kind, cases] of Object.entries(faults)) {
  console.log(`${String(cases.length).padStart(6)}  ${TITLES[kind]}`);
  for (const line of cases.slice(0, MAX_SHOWN)) console.log(`        ${line}`);
}
console.log("\nCounted apart:");
for (const [kind, cases] of Object.entries(apart))
  console.log(`${String(cases.length).padStart(6)}  ${TITLES[kind]}`);
for (const trouble of troubles.slice(0, MAX_SHOWN)) console.log(`\n${trouble}`);

if ([troubles, ...Object.values(faults)].some((cases) => cases.length > 0)) {
  writeFileSync(join(home.root, "evidence.json"), JSON.stringify({ faults, apart, troubles, evidence }));
  console.log(`\nFailed with seed ${plan.seed}. The evidence, the log and the database are in ${home.root}`);
  process.exitCode = 1;
} else {
  home.remove();
}

function listed(counts): string {
  return counts
    .toSorted()
    .map(([name, count]) => `${name} ×${count}`)
    .join(", ");
}

function readFlags(): typeof DEFAULTS {
  const names = Object.keys(DEFAULTS);
  try {
    const { values } = parseArgs({
      options: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
    });
    const flags = Object.entries(values).map(([name, value]) => {
      if (!/^\d{1,9}$/.test(String(value))) throw new Error(`--${name} takes a whole number, not "${value}"`);
      return [name, Number(value)];
    });
    return { ...DEFAULTS, ...Object.fromEntries(flags) };
  } catch (error) {
    console.error(`${error.message}. The flags are ${names.map((name) => `--${name} N`).join(", ")}.`);
    process.exit(2);
  }
}
