import type { ReportFault } from "../../core/errors.ts";
import type { Tool } from "../../core/tools/tool.ts";
import { RUN_HANDLER, RunHandler } from "./handler.ts";
import { Launcher } from "./launcher.ts";
import { Outcomes } from "./outcomes.ts";
import type { ScheduleParts } from "./parts.ts";
import { Runs } from "./runs.ts";
import { Schedules } from "./schedules.ts";
import { Ticker } from "./ticker.ts";
import { digestNow, scheduleCreate, scheduleRemind, scheduleUpdate } from "./tools/making.ts";
import { scheduleControl, scheduleList, staySilent } from "./tools/managing.ts";

export interface Scheduling {
  /** What this capability's functions take. */
  readonly parts: ScheduleParts;
  readonly tools: readonly Tool[];
  /** Nothing fires before this. */
  start(reportFault: ReportFault): void;
  stop(): Promise<void>;
}

export function openScheduling(given: Omit<ScheduleParts, "schedules" | "runs">): Scheduling {
  const { store, outbox, turns } = given.records;
  const parts = {
    ...given,
    schedules: new Schedules(store, given.clock),
    runs: new Runs(store, given.clock),
  };
  const outcomes = new Outcomes(parts);
  turns.addHandler(RUN_HANDLER, new RunHandler(parts, outcomes));
  outbox.on("undelivered", (id, problem) => {
    const run = parts.runs.ofPost(id);
    if (run) outcomes.undelivered(run, outbox.get(id).chatId, problem);
  });
  outbox.on("requeued", (id) => {
    const run = parts.runs.ofPost(id);
    if (run) outcomes.requeued(run);
  });
  let ticker: Ticker | undefined;
  let launcher: Launcher | undefined;

  function start(reportFault: ReportFault): void {
    launcher = new Launcher(parts, outcomes, reportFault);
    ticker = new Ticker(parts, reportFault);
  }

  async function stop(): Promise<void> {
    ticker?.stop();
    await launcher?.stop();
  }

  const making = [scheduleCreate(parts), scheduleUpdate(parts), scheduleRemind(parts), digestNow(parts)];
  return {
    parts,
    tools: [...making, scheduleList(parts), scheduleControl(parts), staySilent(parts, outcomes)],
    start,
    stop,
  };
}
