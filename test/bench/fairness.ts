import { setTimeout as sleep } from "node:timers/promises";
import { median } from "./median.ts";
import { setUp } from "./subjects.ts";

export const DUE_SCHEDULES = 200;
const AUTHORS = 10;
const RUN_MS = 2000;
const WARM_UP = 300;
const MESSAGES = 200;
const MESSAGE_GAP_MS = 40;
const LEAD_MS = 20_000;

/** New chats are timed before, and from the moment at which ten members' slow prompts all fall due. */
export async function measureFairness() {
  const bench = await setUp("foyer", { pacing: false });
  let ended = 0;
  bench.model.keepsRequests = false;
  bench.model.script = async ({ question }) => {
    if (!question.includes("Take your time")) return `You said: ${question}`;
    await sleep(RUN_MS);
    ended++;
    return "Done.";
  };
  bench.start();

  async function timeMessages(): Promise<number[]> {
    const times: number[] = [];
    while (times.length < MESSAGES) {
      times.push(await bench.timeReply(bench.newcomer()));
      await sleep(MESSAGE_GAP_MS);
    }
    return times;
  }
  for (let turn = 0; turn < WARM_UP; turn++) await bench.timeReply(bench.newcomer());
  const usual = await timeMessages();

  const dueAt = Date.now() + LEAD_MS;
  const command = `/schedules add ${new Date(dueAt).toISOString()} prompt: Take your time`;
  const authors = Array.from({ length: AUTHORS }, () => bench.newcomer());
  for (let made = 0; made < DUE_SCHEDULES; made++)
    await bench.timeReply(authors[made % AUTHORS], command, /^Schedule \d+/);
  await sleep(dueAt - Date.now());

  const busy = await timeMessages();
  const wasBusy = ended > 0 && ended < DUE_SCHEDULES;
  await bench.close();
  if (!wasBusy) throw new Error(`The schedules did not run throughout: ${ended} ended.`);
  return { usualMs: median(usual), busyMs: median(busy), slowestMs: Math.max(...busy) };
}
