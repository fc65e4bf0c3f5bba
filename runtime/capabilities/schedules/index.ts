import { wordsIn } from "../../core/language/phrase.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import { haltAllOf } from "./controls.ts";
import { RUN_HANDLER, RunHandler } from "./handler.ts";
import { Launcher } from "./launcher.ts";
import { Outcomes } from "./outcomes.ts";
import type { ScheduleParts } from "./parts.ts";
import { Runs } from "./runs.ts";
import { Schedules } from "./schedules.ts";
import { Ticker } from "./ticker.ts";
import { digestNow, scheduleCreate, scheduleRemind, scheduleUpdate } from "./tools/making.ts";
import { scheduleControl, scheduleList, staySilent } from "./tools/managing.ts";

export const scopes = ["schedules.read", "schedules.write"];

export function open(deps: CapabilityDeps): CapabilityWith<ScheduleParts> {
  const { store, outbox, turns } = deps.records;
  const parts = { ...deps, schedules: new Schedules(store, deps.clock), runs: new Runs(store, deps.clock) };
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

  const making = [scheduleCreate(parts), scheduleUpdate(parts), scheduleRemind(parts), digestNow(parts)];
  return {
    service: parts,
    tools: [...making, scheduleList(parts), scheduleControl(parts), staySilent(parts, outcomes)],
    start() {
      launcher = new Launcher(parts, outcomes, deps.reportFault);
      ticker = new Ticker(parts, deps.reportFault);
    },
    async drain() {
      ticker?.stop();
      await launcher?.stop();
    },
    revoke: (who) => "personId" in who && haltAllOf(who.personId, parts),
    data: async () => (await import("./data.ts")).schedulesData(parts),
    problems: () => ({
      all: parts.schedules
        .halted()
        .map(({ id, pauseReason }) => `Schedule ${id} is paused. ${wordsIn(pauseReason ?? "", "en")}`),
      listedBy: "foyer schedules",
    }),
  };
}
