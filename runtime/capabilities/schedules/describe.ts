import { MINUTE_MS } from "../../core/clock.ts";
import { joined, type LocalizedText, lines } from "../../core/language/phrase.ts";
import { plainName } from "../../core/naming.ts";
import { withoutMentions } from "../../core/people/mentions.ts";
import type { Definition, Job, Target } from "./definition.ts";
import type { ScheduleDeps } from "./deps.ts";
import { labelOf, type Quote } from "./notices.ts";
import { say } from "./phrases.ts";
import { hasFailed, type Run, type RunState } from "./runs.ts";
import type { Schedule } from "./schedules.ts";
import { momentInWords, timingInWords } from "./time/in-words.ts";
import { upcoming } from "./time/timing.ts";
import { COMMA, causeOf, watchInWords } from "./watch/words.ts";

const NEXT_RUNS = 3;

const RUN_LABELS: Readonly<Record<RunState, LocalizedText>> = {
  starting: say`running`,
  running: say`running`,
  parked: say`waiting for approval`,
  done: say`ran`,
  silent: say`ran, with nothing to say`,
  failed: say`failed`,
  missed: say`missed`,
};

export function nextRuns({ timing, nextAt }: Schedule): number[] {
  return timing && nextAt !== null ? [nextAt, ...upcoming(timing, nextAt, NEXT_RUNS - 1)] : [];
}

/** A full description of a definition, one line for each setting. */
export function inFull(
  definition: Definition,
  deps: ScheduleDeps,
  quote: Quote = deps.messenger.literal,
): LocalizedText {
  const { timing, watch, job, to, fallback, fileIn, model, agent, budget, graceMs, allow } = definition;
  const place = (target: Target): LocalizedText => placeOf(target, deps, quote);
  const limits = [
    budget?.tokensPerDay && `${budget.tokensPerDay} tokens`,
    budget?.usdPerDay && `$${budget.usdPerDay}`,
  ].filter(Boolean);
  return lines(
    timing && say`- When: ${timingInWords(timing)}`,
    watch && say`- Watches: ${joined(to.map(place), COMMA)}`,
    watch && say`- For: ${watchInWords(watch, quote)}`,
    joined(["- ", jobInWords(job, deps, quote)]),
    watch
      ? say`- Slows down after ${watch.perHour} runs in an hour`
      : say`- To: ${joined(to.map(place), COMMA)}`,
    fallback && say`- Failing that: ${place(fallback)}`,
    fileIn !== undefined && say`- Filed in: ${quote(fileIn)}`,
    allow.length > 0 &&
      say`- May use: ${quote(allow.map(({ scope, resource }) => `${scope} ${resource}`).join(", "))}`,
    (model ?? agent) !== undefined && say`- With: ${[agent, model].filter(Boolean).join(", ")}`,
    limits.length > 0 && say`- At most ${limits.join(", ")} a day`,
    graceMs !== undefined && say`- Skipped when more than ${graceMs / MINUTE_MS} minutes late`,
  );
}

export function described(schedule: Schedule, deps: ScheduleDeps): LocalizedText {
  const { name, timing } = schedule;
  const next = nextRuns(schedule).map((at) => momentInWords(at, timing?.timezone ?? "UTC"));
  return lines(
    say`**${labelOf(schedule)}: ${deps.messenger.literal(name)}**`,
    inFull(schedule, deps),
    next.length > 0 ? say`- Next: ${joined(next, COMMA)}` : joined(["- ", stateOf(schedule, deps)]),
  );
}

export function inOneLine(schedule: Schedule, { messenger, repos }: ScheduleDeps): LocalizedText {
  const { id, name, timing, watch, state } = schedule;
  return joined(
    [
      `- ${id}: ${messenger.literal(name)}`,
      timing && timingInWords(timing),
      watch && messenger.literal(repos.chats.get(watch.chatId).title),
      watch && watchInWords(watch, messenger.literal),
      state === "paused" && say`paused`,
    ],
    { en: ", ", zh: "，" },
  );
}

/** Whether it ran and whether it was delivered are told apart. */
export function runInWords(run: Run, { timing, watch }: Schedule, deps: ScheduleDeps): LocalizedText {
  const { literal } = deps.messenger;
  const posts = deps.runs.postsOf(run.id);
  const delivery = posts.some(hasFailed)
    ? say`not delivered`
    : posts.some(({ state }) => state === "waiting")
      ? say`not delivered yet`
      : posts.length > 0 && say`delivered`;
  const label = joined([RUN_LABELS[run.state], run.occurrences > 1 && ` ×${run.occurrences}`]);
  const cause = watch && causeOf(run, watch, deps, literal);
  // Why a run failed is for its author, who has been told.
  const why =
    run.problem !== null &&
    (run.state === "silent" || run.state === "missed") &&
    ` (${literal(run.problem)})`;
  const when = momentInWords(run.dueAt, timing?.timezone ?? deps.settings().timezone);
  return joined(["- ", when, ": ", joined([cause, label, delivery], COMMA), watch && why]);
}

function stateOf(
  { state, pauseReason, trigger, authorId }: Schedule,
  { repos, messenger }: ScheduleDeps,
): LocalizedText {
  if (state === "paused") return say`Paused. ${pauseReason ?? ""}`;
  if (state === "finished") return say`It has no further runs.`;
  const author = messenger.literal(repos.people.nameOf(authorId) ?? "");
  return trigger ? say`On, as foyer.yaml says` : say`On, with the rights of ${author}`;
}

function jobInWords(job: Job, deps: ScheduleDeps, quote: Quote): LocalizedText {
  switch (job.kind) {
    case "text":
      return say`Posts: ${quote(withoutMentions(job.text))}`;
    case "prompt":
      return say`Asks the agent: ${quote(job.text)}`;
    case "monitor":
      return say`Checks, and speaks only if there is news: ${quote(job.text)}`;
    case "report":
      return say`Posts the report on the last seven days`;
    case "action":
      return say`Runs the action: ${quote([job.action, ...job.words].join(" "))}`;
    case "digest": {
      const sources = job.chatIds.map((chatId) => placeOf({ chatId, thread: "" }, deps, quote));
      return joined([
        say`A digest of: ${joined(sources, COMMA)}`,
        job.text !== "" && ` (${quote(job.text)})`,
      ]);
    }
  }
}

function placeOf(
  { chatId, thread }: Pick<Target, "chatId" | "thread">,
  { repos }: ScheduleDeps,
  quote: Quote,
): LocalizedText {
  const name = quote(plainName(repos.chats.get(chatId), repos.store));
  return thread ? say`a thread in ${name}` : name;
}
