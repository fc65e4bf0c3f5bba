import type { Command } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { localTime } from "../../../runtime/core/local-time.ts";
import { call } from "../../cli/gateway-client.ts";
import { show, table, timeOf } from "../../cli/output.ts";
import type { CliContext } from "../../feature.ts";
import {
  numberOf,
  type ScheduleFlags,
  specOf,
  type TimeFlags,
  whenOf,
  withScheduleFlags,
  withTimeFlags,
} from "./cli-flags.ts";

type Schedule = Operations["getSchedule"]["output"];
type Run = Operations["listScheduleRuns"]["output"][number];

const PAGE = 1000;

export function addScheduleCommands(program: Command, { configFile }: CliContext): void {
  const schedules = program.command("schedules").description("list, add and change schedules");

  function onOne<T>(
    name: string,
    description: string,
    act: (id: number) => Promise<T>,
    inWords: (result: T) => string,
  ): void {
    schedules
      .command(name)
      .description(description)
      .argument("<id>")
      .action(async (id: string, _options, command: Command) => show(command, await act(idOf(id)), inWords));
  }

  schedules
    .command("list", { isDefault: true })
    .description("list the schedules")
    .action(async (_options, command: Command) => show(command, await listAll(), listed));

  withScheduleFlags(schedules.command("add").description("add a schedule"))
    .option("--workspace <id>", "a workspace other than the default one")
    .action(async (flags: ScheduleFlags & { workspace?: string }, command: Command) => {
      const { when, to, ...spec } = specOf(flags);
      if (!when) throw new Refusal("Say when, with --cron, --at or --every.");
      if (!to) throw new Refusal("Say where, with --to ADDRESS.");
      if (!spec.kind) throw new Refusal("Say what, with --text, --prompt, --monitor, --action or --digest.");
      show(
        command,
        await call("createSchedule", { ...spec, when, to, workspace_id: flags.workspace }),
        described,
      );
    });

  withScheduleFlags(
    schedules.command("edit").description("change a schedule and take it over; `none` removes a setting"),
  )
    .argument("<id>")
    .action(async (id: string, flags: ScheduleFlags, command: Command) => {
      show(command, await call("updateSchedule", { id: idOf(id), ...specOf(flags) }), described);
    });

  withTimeFlags(
    schedules.command("preview").description("print the next times of a rule; works without the gateway"),
  )
    .option("--from <time>", "by default now")
    .option("--count <count>", "up to 1,000", "3")
    .action((flags: PreviewFlags, command: Command) => preview(flags, command, configFile));

  onOne("show", "show a schedule", (id) => call("getSchedule", { id }), described);
  onOne("pause", "pause a schedule", (id) => call("pauseSchedule", { id }), described);
  onOne("resume", "resume a schedule", (id) => call("resumeSchedule", { id }), described);
  onOne(
    "run",
    "run a schedule now",
    (id) => call("runSchedule", { id }),
    () => "It is running.",
  );
  onOne(
    "delete",
    "delete a schedule",
    (id) => call("deleteSchedule", { id }),
    () => "Deleted.",
  );

  schedules
    .command("runs")
    .description("show the last runs of a schedule or a trigger")
    .argument("<id>", "a schedule's id, or a trigger's name")
    .action(async (id: string, _options, command: Command) => {
      const runs = await (/^\d+$/.test(id)
        ? call("listScheduleRuns", { id: Number(id) })
        : call("listTriggerRuns", { name: id }));
      show(command, runs, () => table(runs.map(runRow)) || "It has not run yet.");
    });
}

type PreviewFlags = TimeFlags & { from?: string; count: string };

async function preview(
  flags: PreviewFlags,
  command: Command,
  configFile: CliContext["configFile"],
): Promise<void> {
  const [{ readWhen, timezoneNamed }, { upcoming }, { momentOf }] = await Promise.all([
    import("../../../runtime/capabilities/schedules/time/when.ts"),
    import("../../../runtime/capabilities/schedules/time/timing.ts"),
    import("../../../runtime/capabilities/recall/lines.ts"),
  ]);
  const when = whenOf(flags);
  const count = numberOf("--count", flags.count) ?? 0;
  if (!when) throw new Refusal("Give the rule, with --cron, --at or --every.");
  if (count < 1 || count > PAGE) throw new Refusal("--count is between 1 and 1,000.");

  const zone = flags.timezone ? timezoneNamed(flags.timezone) : (await configFile()).load().timezone;
  const from = flags.from ? momentOf(flags.from, zone) : Date.now();
  const timing = await readWhen(when, zone, from);
  const times = upcoming(timing, from, count).map((at) => new Date(at).toISOString());
  show(command, times, () =>
    table(times.map((time) => [time, localTime(Date.parse(time), timing.timezone), timing.timezone])),
  );
}

async function listAll(): Promise<Schedule[]> {
  const all: Schedule[] = [];
  for (;;) {
    const page = await call("listSchedules", { limit: PAGE, after: all.at(-1)?.id });
    all.push(...page);
    if (page.length < PAGE) return all;
  }
}

function idOf(typed: string): number {
  if (!/^\d+$/.test(typed)) throw new Refusal("A schedule's id is a number. `foyer schedules` lists them.");
  return Number(typed);
}

function listed(all: readonly Schedule[]): string {
  return (
    table(
      all.map(({ id, state, kind, rule, to, name }) => [String(id), state, kind, rule, to.join(", "), name]),
    ) || "None yet."
  );
}

function described(schedule: Schedule): string {
  const { id, name, rule, kind, text, chats, action, to, next_runs, timezone, state, pause_reason, author } =
    schedule;
  const rows = [
    ["When", rule],
    ["What", `${kind}: ${[chats?.join(", "), action?.join(" "), text].filter(Boolean).join("; ")}`],
    ["To", to.join(", ")],
    ["Author", `${author.name} (${author.address})`],
    next_runs.length > 0
      ? ["Next", next_runs.map((time) => localTime(Date.parse(time), timezone)).join(", ")]
      : ["State", [state, pause_reason].filter(Boolean).join(": ")],
  ];
  return `Schedule ${id}: ${name}\n${table(rows, "  ")}`;
}

function runRow({ due_at, state, occurrences, posts, problem }: Run): string[] {
  const deliveries = posts.map(
    (post) => `${post.state} (${post.to})${post.problem ? `: ${post.problem}` : ""}`,
  );
  return [
    timeOf(due_at),
    occurrences > 1 ? `${state} ×${occurrences}` : state,
    problem ?? deliveries.join(", "),
  ];
}
