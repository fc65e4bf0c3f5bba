import { type Command, Option } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { collect } from "../../cli/gateway-client.ts";

type Spec = Omit<Operations["updateSchedule"]["input"], "id">;

export interface TimeFlags {
  cron?: string;
  at?: string;
  every?: string;
  timezone?: string;
}

export interface ScheduleFlags extends TimeFlags {
  text?: string;
  prompt?: string;
  monitor?: string;
  action?: string[];
  digest?: string[];
  focus?: string;
  to?: string[];
  fallback?: string;
  name?: string;
  allow?: string[];
  fileIn?: string;
  grace?: string;
  model?: string;
  agent?: string;
  tokensPerDay?: string;
  usdPerDay?: string;
}

/** At most one of each group may be given. */
function addAlternatives(command: Command, ...options: Option[]): void {
  for (const option of options) {
    const others = options.filter((other) => other !== option).map((other) => other.attributeName());
    command.addOption(option.conflicts(others));
  }
}

export function withTimeFlags(command: Command): Command {
  addAlternatives(
    command,
    new Option("--cron <expression>", 'such as "0 9 * * 1-5"'),
    new Option("--at <time>", 'once, such as "2027-03-08 14:00" or "tomorrow at 9"'),
    new Option("--every <words>", 'such as "15 minutes" or "weekday at 9"'),
  );
  return command.option("--timezone <zone>", "such as Europe/Berlin; by default the one in foyer.yaml");
}

export function withScheduleFlags(command: Command): Command {
  addAlternatives(
    withTimeFlags(command),
    new Option("--text <text>", "post this Markdown, with no model call"),
    new Option("--prompt <text>", "post the agent's answer to this"),
    new Option("--monitor <text>", "the same, but only when there is something to say"),
    new Option("--action <words...>", "post the output of a declared action: its name, then its values"),
    new Option("--digest <group>", "post a digest of this listened group; may be repeated").argParser(
      collect,
    ),
  );
  return command
    .option("--focus <text>", "what a digest should pay attention to")
    .option(
      "--to <address>",
      "CHANNEL:CHAT[:THREAD], CHANNEL:USER or a group's title; may be repeated",
      collect,
    )
    .option("--fallback <address>", "gets what a destination does not take")
    .option("--name <name>")
    .option("--allow <scope[=resource]>", "what a prompt may use unasked; may be repeated", collect)
    .option("--file-in <folder>", "file each result there too, such as shared/digests")
    .option("--grace <minutes>", "skip a run that would be later than this; by default it runs late")
    .option("--model <id>")
    .option("--agent <name>")
    .option("--tokens-per-day <count>")
    .option("--usd-per-day <amount>");
}

export function whenOf({ cron, at, every }: TimeFlags): string | undefined {
  if (cron !== undefined && !/^\s*(@|[\d*]\S*\s)/.test(cron))
    throw new Refusal('--cron takes five fields, such as "0 9 * * 1-5". For words, use --every or --at.');
  return cron ?? at ?? (every && `every ${every}`);
}

/** `none` takes a setting away. */
export function specOf(flags: ScheduleFlags): Spec {
  const { timezone, action, digest, to, name } = flags;
  const orNone = (typed: string | undefined): string | null | undefined => (typed === "none" ? null : typed);
  return {
    when: whenOf(flags),
    timezone,
    kind: (["text", "prompt", "monitor", "action", "digest"] as const).find(
      (kind) => flags[kind] !== undefined,
    ),
    text: flags.text ?? flags.prompt ?? flags.monitor ?? flags.focus,
    action,
    chats: digest,
    to,
    name,
    fallback: orNone(flags.fallback),
    allow: flags.allow?.filter((entry) => entry !== "none").map(allowanceOf),
    file_in: orNone(flags.fileIn),
    model: orNone(flags.model),
    agent: orNone(flags.agent),
    grace_minutes: numberOf("--grace", orNone(flags.grace)),
    tokens_per_day: numberOf("--tokens-per-day", orNone(flags.tokensPerDay)),
    usd_per_day: numberOf("--usd-per-day", orNone(flags.usdPerDay)),
  };
}

function allowanceOf(typed: string): { scope: string; resource: string } {
  const [scope = "", ...resource] = typed.split("=");
  return { scope, resource: resource.join("=") || "*" };
}

export function numberOf(flag: string, typed: string | null | undefined): number | null | undefined {
  if (typeof typed !== "string") return typed;
  if (!/^\d+(\.\d+)?$/.test(typed.trim())) throw new Refusal(`${flag} takes a plain number.`);
  return Number(typed);
}
