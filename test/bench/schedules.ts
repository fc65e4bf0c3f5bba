import { setTimeout as sleep } from "node:timers/promises";
import { setUp } from "./subjects.ts";

const SCHEDULES = 10_000;
const AT_ONCE = 50;
/** V8 compacts its heap for up to twenty seconds after a burst of work. */
const SETTLE_MS = 30_000;
const REST_MS = 20_000;
const DUE = 20;

/** The built Foyer with 10,000 schedules that are not due. docs/performance.md has the method. */
export async function measureSchedules() {
  const bench = await setUp("foyer", { pacing: false });
  bench.start();
  const person = bench.newcomer();
  await bench.timeReply(person);
  const api = bench.api();
  const add = (when: string) =>
    api.call("createSchedule", { when, kind: "text", text: "Due", to: [`telegram:${person.id}`] });

  async function cpuAtRest(): Promise<number> {
    await sleep(SETTLE_MS);
    const before = bench.cpuMs();
    await sleep(REST_MS);
    return bench.cpuMs() - before;
  }

  const cpuWithoutMs = await cpuAtRest();
  const month = ((new Date().getMonth() + 6) % 12) + 1;
  for (let made = 0; made < SCHEDULES; made += AT_ONCE)
    await Promise.all(Array.from({ length: AT_ONCE }, (_, n) => add(`${n} ${made % 24} * ${month} *`)));
  const cpuWithMs = await cpuAtRest();

  const delays: number[] = [];
  while (delays.length < DUE) {
    const posted = bench.telegram.next(bench.telegram.direct(person));
    const { next_runs } = await add(new Date(Date.now() + 500).toISOString());
    await posted;
    delays.push(Date.now() - Date.parse(next_runs[0]));
  }
  await bench.close();
  return { cpuWithoutMs, cpuWithMs, slowestMs: Math.max(...delays) };
}
