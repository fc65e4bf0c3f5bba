/** A card is drawn from the stored arguments and from nothing that a model wrote about them. */

import { literal } from "../../formatters/literal.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import {
  joined,
  type LocalizedText,
  lines,
  listed,
  mapText,
  sentences,
} from "../../runtime/core/language/phrase.ts";
import type { Choice } from "../../runtime/core/outbox/outbox.ts";
import type { Token } from "../../runtime/core/people/tokens.ts";
import { type Allowance, isSame, taskAllowances } from "../../runtime/core/permissions/request.ts";
import { fenced, shorten, sliceWhole, visible } from "../../runtime/core/text.ts";
import type { ToolRegistry } from "../../runtime/core/tools/registry.ts";
import { exactArguments } from "../../runtime/core/tools/step.ts";
import {
  askedCalls,
  DURATIONS,
  type Duration,
  type PlannedCall,
  type Wait,
  type WaitState,
} from "../../runtime/core/turns/waits.ts";
import { say } from "./phrases.ts";

/** Small enough for a card to be one message on any platform, so that it can be edited whole. */
const MAX_SHOWN_BYTES = 1500;
const MAX_RESOURCE_LENGTH = 150;

const DURATION_LABELS: Readonly<Record<Duration, LocalizedText>> = {
  once: say`Once`,
  task: say`For this task`,
  hour: say`For an hour`,
  day: say`For a day`,
  week: say`For a week`,
  chat: say`Always in this chat`,
  members: say`Always for members`,
};

export interface CardFacts {
  readonly approval: Wait;
  /** As Markdown, the names of the asker and of any colleagues who have steered the task. */
  readonly asker: LocalizedText;
  /** The same people, with the asker's role. */
  readonly askedBy: LocalizedText;
  readonly chat: Chat;
  /** That chat, as Markdown. */
  readonly place: LocalizedText;
  /** As plain text, the name of the chat that has an address. */
  chatNamed(address: string): string | undefined;
  readonly token?: Token;
  /** Set for a card in the task's own thread: who can decide, as Markdown. */
  readonly deciders?: LocalizedText;
  /** What requests are for, in plain words and as Markdown. */
  wordsFor(requests: readonly Allowance[]): LocalizedText;
}

/** The exact arguments, with nothing in them that a reader could not see. */
export function argumentsOf(call: PlannedCall): string {
  return visible(exactArguments(call));
}

/**
 * What a card's opening sentence names. Several files stand as their folder, and reading is left out where it only
 * comes with writing the same.
 */
export function mainNeeds({ needs }: PlannedCall): Allowance[] {
  const named = needs.map(({ scope, resource, folder }) => {
    const hasCompany =
      folder && needs.filter((other) => other.scope === scope && other.folder === folder).length > 1;
    return { scope, resource: hasCompany ? folder : resource };
  });
  const isWritten = ({ scope, resource }: Allowance): boolean =>
    scope.endsWith(".read") &&
    named.some((other) => isSame(other, { scope: scope.replace(/read$/, "write"), resource }));
  return named.filter((need) => !isWritten(need));
}

/** What requests are for, as plain text that can follow "allow". */
export function summaryOf(
  requests: readonly Allowance[],
  tools: ToolRegistry,
  isNamed: boolean,
): LocalizedText {
  return listedOnce(requests.map((request) => tools.wordsFor(request, isNamed)));
}

/** Whether the card shows all of the arguments. Otherwise they go with it as a file. */
export function fitsOnCard(request: PlannedCall): boolean {
  return shownPart(argumentsOf(request)) === argumentsOf(request);
}

export function durationsFor({ needs }: PlannedCall, isOwner: boolean): Duration[] {
  if (needs.some((need) => need.alwaysAsk)) return ["once"];
  const isOffered = { task: taskAllowances(needs).length > 0, members: isOwner } as Partial<
    Record<Duration, boolean>
  >;
  return DURATIONS.filter((duration) => isOffered[duration] ?? true);
}

export function warningsOf({ needs }: PlannedCall, chat: Chat, token?: Token): LocalizedText[] {
  const warnings = needs.flatMap((need) => need.warning ?? []);
  if (token)
    return [...warnings, say`This is asked with the token “${token.name}”, whose holder gets the result.`];
  if (chat.unattended) return [...warnings, say`The result goes wherever that schedule or trigger posts.`];
  const audience = say`Everyone in the group${chat.external ? say`, outsiders too,` : ""} will see the result.`;
  return [...warnings, ...(isGroup(chat) ? [audience] : [])];
}

/** What requests are for, with each resource that neither its words nor `shown` give. */
export function reachOf(
  allowances: readonly Allowance[],
  { wordsFor, chatNamed }: CardFacts,
  shown = "",
): LocalizedText {
  const labels = allowances.map((allowance) => {
    const words = wordsFor([allowance]);
    const pattern = shorten(visible(allowance.resource), MAX_RESOURCE_LENGTH);
    const named = pattern.replace(/(^\.?\/?|\/)\*?$/, "");
    const isTold = String(words).includes(literal(named)) || shown.includes(named);
    if (isTold) return words;
    const chat = allowance.scope.startsWith("chat.") ? chatNamed(allowance.resource) : undefined;
    return say`${words} (${literal(chat ?? pattern)})`;
  });
  return listedOnce(labels);
}

function listedOnce(all: readonly LocalizedText[]): LocalizedText {
  return listed([...new Map(all.map((words) => [String(words), words])).values()], "and");
}

export function durationLabel(duration: Duration): LocalizedText {
  return mapText(DURATION_LABELS[duration], (label) => label.toLowerCase());
}

export function openCard(
  facts: CardFacts,
  durations: readonly Duration[],
): { text: LocalizedText; choices: Choice[] } {
  const { id, request } = facts.approval;
  const lasting = durations.flatMap((duration) => REACHES[duration] ?? []);
  const granted = request.needs.map(({ scope, grant, resource }) => ({ scope, resource: grant ?? resource }));
  const text = lines(
    body(facts),
    say`Send \`!approve ${id}\` or \`!deny ${id}\`.`,
    durations.includes("task") &&
      say`To allow ${facts.wordsFor(taskAllowances(request.needs))} until this task ends, add \`task\`.`,
    lasting.length > 0 &&
      say`To keep allowing ${reachOf(granted, facts)}, add ${joined(lasting, say`, or `)}.`,
  );

  const offered = durations.filter(
    (duration) => duration === "once" || duration === "task" || duration in REACHES,
  );
  const choices = offered.map((duration) => ({
    label: DURATION_LABELS[duration],
    command: `/approve ${id} ${duration}`,
  }));
  return {
    text,
    choices: [...choices, { label: say`Deny`, command: `/deny ${id}` }],
  };
}

/** A card has room for few buttons, so a day and a week are left to the companion and to those who type them. */
const REACHES: Readonly<Partial<Record<Duration, LocalizedText>>> = {
  hour: say`\`hour\` for this asker in that chat`,
  chat: say`\`chat\` for anyone in it`,
  members: say`\`members\` for members anywhere`,
};

const STATES: Readonly<Record<WaitState, LocalizedText>> = {
  pending: say`**Pending**`,
  approved: say`**Approved**`,
  declined: say`**Declined**`,
  expired: say`**Expired**`,
  cancelled: say`**Cancelled**`,
};

export interface Ending {
  /** As Markdown. */
  readonly decider?: string;
  readonly reason?: string;
  readonly notRun?: LocalizedText;
}

/** The one line that a card becomes. The audit log keeps its arguments. */
export function closedCard(
  { approval, asker, wordsFor }: CardFacts,
  { decider, reason, notRun }: Ending,
): LocalizedText {
  const { state, duration, request } = approval;
  const end = decider ? say`${STATES[state]} by ${decider}` : STATES[state];
  const decision = duration ? say`${end} (${durationLabel(duration)})` : end;
  return sentences(
    say`${decision}: ${wordsFor(mainNeeds(request))} for ${asker}.`,
    reason && say`Reason: ${literal(reason)}`,
    notRun && mapText(notRun, (text) => `⚠ ${literal(text)}`),
  );
}

/** The id of the approval that a text is the open card of in any language, or the name of the card's file. */
export function cardIdIn(text: string): string | undefined {
  return /(?:^\P{L}*|[?？]\P{L}*)(?:Approval |审批 |approval[-_])([A-Z\d]{6})\b/u.exec(text)?.[1];
}

function body(facts: CardFacts): LocalizedText {
  const {
    approval: { id, request },
    asker,
    askedBy,
    chat,
    place,
    token,
    deciders,
  } = facts;
  const all = argumentsOf(request);
  const shown = shownPart(all);
  const warnings = deciders
    ? request.needs.flatMap((need) => need.warning ?? [])
    : warningsOf(request, chat, token);
  // A warning names what it is about.
  const warned = request.needs.filter(({ warning }) => warning).map(({ resource }) => resource);
  const asked = reachOf(mainNeeds(request), facts, [shown, ...warned].join("\n"));
  const isDiff =
    request.detail !== undefined && askedCalls(request).every(({ tool }) => tool.startsWith("file_"));
  return lines(
    say`**Allow ${asked} for ${asker}?**`,
    deciders
      ? say`Approval ${id}, which ${deciders} can decide.`
      : say`Approval ${id}: ${askedBy} asks in ${place}.`,
    ...warnings.map((warning) => mapText(warning, (text) => `⚠ ${literal(shorten(text, 300))}`)),
    request.parts ? say`${request.parts.length} calls:` : `\`${request.tool}\`:`,
    fenced(shown, isDiff ? "diff" : ""),
    shown !== all && say`⚠ That is only the start. All of it is in the file approval-${id}.txt.`,
  );
}

/** Counts the characters that platforms escape at their escaped size. */
function shownPart(text: string): string {
  let shown = sliceWhole(text, 0, MAX_SHOWN_BYTES);
  while (Buffer.byteLength(shown.replace(/[<>&`]/g, "&amp;")) > MAX_SHOWN_BYTES)
    shown = sliceWhole(shown, 0, shown.length * 0.9);
  return shown;
}
