import { localize } from "../../core/language/phrase.ts";
import type { Scopes } from "../../core/tools/tool.ts";
import type { Reports } from "../activity/index.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { Directory } from "../colleagues/directory.ts";
import { haltAllOf, haltStrandedWatches } from "./controls.ts";
import type { ScheduleDeps } from "./deps.ts";
import { RUN_HANDLER, RunHandler } from "./handler.ts";
import { RunLauncher } from "./launcher.ts";
import { labelOf } from "./notices.ts";
import { RunOutcomes } from "./outcomes.ts";
import { say } from "./phrases.ts";
import { skipSchedules } from "./restored.ts";
import { Runs } from "./runs.ts";
import { Schedules } from "./schedules.ts";
import { ScheduleTimer } from "./timer.ts";
import { digestNow, scheduleCreate, scheduleRemind, scheduleUpdate, watchCreate } from "./tools/making.ts";
import { scheduleControl, scheduleList, staySilent } from "./tools/managing.ts";
import { Firings } from "./watch/firings.ts";
import { WatchObserver } from "./watch/observer.ts";

export const scopes: Scopes = {
  "schedules.read": () => say`looking at the schedules`,
  "schedules.write": (request) =>
    ({ reminder: say`setting a reminder`, watch: say`watching a chat` })[request?.resource ?? ""] ??
    say`changing the schedules`,
};

export function open(
  deps: CapabilityDeps,
  directory: Directory,
  reports: Reports,
): CapabilityWith<ScheduleDeps> {
  const { store, outbox, turns } = deps.repos;
  const parts = {
    ...deps,
    reports,
    schedules: new Schedules(store, deps.clock),
    runs: new Runs(store, deps.clock),
    firings: new Firings(store, deps.clock),
  };
  const outcomes = new RunOutcomes(parts);
  turns.addHandler(RUN_HANDLER, new RunHandler(parts, outcomes));
  outbox.on("posted", (id, messageId) => parts.runs.addPostMessage(id, messageId));
  outbox.on("undelivered", (id, problem) => {
    const run = parts.runs.ofPost(id);
    if (run) outcomes.undelivered(run, outbox.get(id).chatId, problem);
  });
  outbox.on("requeued", (id) => {
    const run = parts.runs.ofPost(id);
    if (run) outcomes.requeued(run);
  });
  let timer: ScheduleTimer | undefined;
  let launcher: RunLauncher | undefined;

  const making = [
    scheduleCreate(parts),
    watchCreate(parts),
    scheduleUpdate(parts),
    scheduleRemind(parts, directory),
    digestNow(parts),
  ];
  return {
    service: parts,
    tools: [...making, scheduleList(parts), scheduleControl(parts), staySilent(parts, outcomes)],
    observer: new WatchObserver(parts, outcomes),
    start() {
      launcher = new RunLauncher(parts, outcomes);
      timer = new ScheduleTimer(parts);
    },
    async drain() {
      timer?.stop();
      await launcher?.stop();
    },
    revoke: (who) => ("personId" in who ? haltAllOf(who.personId, parts) : haltStrandedWatches(parts)),
    restored: (reason) => skipSchedules(reason, parts),
    data: async () => (await import("./data.ts")).schedulesData(parts),
    problems: () => ({
      all: parts.schedules
        .halted()
        .map((one) => `${labelOf(one)} is paused. ${localize(one.pauseReason ?? "", "en")}`),
      listedBy: "foyer schedules",
    }),
  };
}
