import { KINDS } from "../../../runtime/capabilities/schedules/definition.ts";
import { MAX_TEXT_LENGTH, type Spec } from "../../../runtime/capabilities/schedules/spec.ts";
import { ORDERS } from "../../../runtime/capabilities/schedules/tools/managing.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { type LocalizedText, lines } from "../../../runtime/core/language/phrase.ts";
import { grouped } from "../../../runtime/core/text.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import { type Command, type Invocation, typeCall } from "../../ingress/commands.ts";
import { say } from "./phrases.ts";

const JOB = new RegExp(`(?:^|\\s)(${KINDS.join("|")}) ?[:：]`, "i");
const PERIOD = /^(\d{1,3}) ?(h|hours?|小时|d|days?|天)(?:\s+|$)/i;
const SYNONYMS: Readonly<Record<string, string>> = {
  remove: "delete",
  cancel: "delete",
  new: "add",
  list: "",
};

const HELP = lines(
  say`Just tell me what to schedule, or use these:`,
  "- `!schedules add every weekday at 9 to #leads digest: #eng, #support`",
  "- `!schedules add every hour monitor: Is the disk over 90% full?`",
  say`- The other kinds are \`text:\`, \`prompt:\` and \`action:\`. A cron expression works as the time too.`,
  say`- \`!schedules edit ID\`, with whichever of those parts changes`,
  "- `!schedules show|pause|resume|run|delete ID`",
);

export function scheduleCommands({ repos, scheduling }: Runtime): Command[] {
  function remind([sentence]: readonly string[], invocation: Invocation): LocalizedText | undefined {
    if (!sentence) return say`Say when and what, as in \`!remind in 20 minutes to stretch\`.`;
    return typeCall(repos, invocation, "schedule_remind", { sentence: withinLimit(sentence) });
  }

  function manage([typed = ""]: readonly string[], invocation: Invocation): LocalizedText | undefined {
    const [, word = "", rest = ""] = /^([a-z]*)\s*(.*)$/is.exec(withinLimit(typed)) ?? [];
    const verb = SYNONYMS[word.toLowerCase()] ?? word.toLowerCase();
    const call = (name: string, input: object): undefined => typeCall(repos, invocation, name, input);
    if (!verb && !rest) return call("schedule_list", {});
    if (verb === "add") {
      const spec = specIn(rest);
      return spec.when && spec.kind ? call("schedule_create", spec) : HELP;
    }

    const [, number, changes = ""] = /^#?(\d{1,9})\b\s*(.*)$/s.exec(rest) ?? [];
    const id = Number(number);
    if (!id) return HELP;
    if (verb === "show" || !verb) return call("schedule_list", { id });
    if (verb === "edit" && changes) return call("schedule_update", { id, ...specIn(changes) });
    // Resuming a schedule that Foyer paused asks for its permissions again.
    const isAskedAgain = verb === "take" || (verb === "resume" && scheduling.schedules.find(id)?.pauseReason);
    if (isAskedAgain) return call("schedule_update", verb === "resume" ? { id, resume: true } : { id });
    return ORDERS.some((order) => order === verb) ? call("schedule_control", { id, order: verb }) : HELP;
  }

  function digest([typed = ""]: readonly string[], invocation: Invocation): LocalizedText | undefined {
    const [period = "", count = "24", unit = "h"] = PERIOD.exec(withinLimit(typed)) ?? [];
    const hours = Number(count) * (/^[h小]/i.test(unit) ? 1 : 24);
    if (hours === 0 || hours > 31 * 24) return say`A digest goes back between an hour and 31 days.`;
    const chats = placesIn(typed.slice(period.length));
    if (!chats && invocation.chat.account !== null)
      return say`Name the groups, as in \`!digest 3d #eng, #support\`.`;
    return typeCall(repos, invocation, "chat_digest", { hours, chats });
  }

  return [
    {
      name: "remind",
      arguments: "[@WHO] WHEN WHAT",
      summary: say`set a reminder`,
      takesMentions: true,
      run: remind,
    },
    { name: "schedules", summary: say`list, add and change schedules`, run: manage },
    { name: "digest", arguments: "[3d] [GROUPS]", summary: say`sum up what was said`, run: digest },
  ].map((command) => ({ ...command, takesText: true }));
}

/** Reads `WHEN to CHATS KIND: WHAT`, of which any part may be missing. */
function specIn(typed: string): Spec {
  const job = JOB.exec(typed);
  const [when, to] = typed.slice(0, job?.index).split(/(?:^|\s)to\s/i);
  const spec = { when: when?.trim() || undefined, to: placesIn(to ?? "") };
  const kind = KINDS.find((candidate) => candidate === job?.[1]?.toLowerCase());
  if (!job || !kind) return spec;

  const what = typed.slice(job.index + job[0].length).trim();
  if (kind === "digest") return { ...spec, kind, chats: placesIn(what) };
  return kind === "action" ? { ...spec, kind, action: what.split(/\s+/) } : { ...spec, kind, text: what };
}

/** A title may hold spaces, so only a comma parts two, or a space before a `#`. */
function placesIn(typed: string): string[] | undefined {
  const places = typed.split(/[,，、]|\s+(?:and\s+)?(?=#)/).flatMap((place) => place.trim() || []);
  return places.length > 0 ? places : undefined;
}

function withinLimit(text: string): string {
  if (text.length > MAX_TEXT_LENGTH)
    throw new Refusal(say`A schedule takes up to ${grouped(MAX_TEXT_LENGTH)} characters.`);
  return text;
}
