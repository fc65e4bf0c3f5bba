/** A card is drawn from the stored arguments and from nothing that a model wrote about them. */

import { literal } from "../../formatters/literal.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { joined, type LocalizedText, lines, listed, mapText } from "../../runtime/core/language/phrase.ts";
import type { Choice } from "../../runtime/core/outbox/outbox.ts";
import type { Token } from "../../runtime/core/people/tokens.ts";
import type { PermissionRequest } from "../../runtime/core/permissions/request.ts";
import { fenced, shorten, sliceWhole, visible } from "../../runtime/core/text.ts";
import {
  DURATIONS,
  type Duration,
  type PlannedCall,
  type Wait,
  type WaitState,
} from "../../runtime/core/turns/waits.ts";
import { chatLabel } from "../labels.ts";
import { say } from "./phrases.ts";

/** Small enough for a card to be one message on any platform, so that it can be edited whole. */
const MAX_SHOWN_BYTES = 1500;
const MAX_RESOURCE_LENGTH = 150;

const DURATION_LABELS: Readonly<Record<Duration, LocalizedText>> = {
  once: say`Once`,
  hour: say`For an hour`,
  day: say`For a day`,
  week: say`For a week`,
  chat: say`Always in this chat`,
  members: say`Always for members`,
};

export interface CardFacts {
  readonly approval: Wait;
  /** As Markdown. */
  readonly asker: LocalizedText;
  readonly chat: Chat;
  readonly token?: Token;
}

/** The exact arguments, with nothing in them that a reader could not see. */
export function argumentsOf({ detail, arguments: json }: PlannedCall): string {
  return visible(detail ?? JSON.stringify(JSON.parse(json), null, 2));
}

/** Whether the card shows all of the arguments. Otherwise they go with it as a file. */
export function fitsOnCard(request: PlannedCall): boolean {
  return shownPart(argumentsOf(request)) === argumentsOf(request);
}

export function durationsFor({ needs }: PlannedCall, isOwner: boolean): Duration[] {
  if (needs.some((need) => need.alwaysAsk)) return ["once"];
  return DURATIONS.filter((duration) => isOwner || duration !== "members");
}

export function warningsOf({ needs }: PlannedCall, chat: Chat, token?: Token): LocalizedText[] {
  const warnings = needs.flatMap((need) => need.warning ?? []);
  if (token)
    return [...warnings, say`This is asked with the token “${token.name}”, whose holder gets the result.`];
  if (chat.unattended) return [...warnings, say`The result goes wherever that schedule or trigger posts.`];
  const audience = say`Everyone in the group${chat.external ? say`, outsiders too,` : ""} will see the result.`;
  return [...warnings, ...(isGroup(chat) ? [audience] : [])];
}

export function needsLabel(needs: readonly PermissionRequest[]): LocalizedText {
  const labels = needs.map(({ scope, resource, tree }) => {
    const what = literal(shorten(visible(resource), MAX_RESOURCE_LENGTH));
    if (!what) return `\`${scope}\``;
    return tree ? say`\`${scope}\` on all of ${what}` : say`\`${scope}\` on ${what}`;
  });
  return listed(labels, "and");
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
  const granted = request.needs.map((need) => ({
    ...need,
    resource: need.grant ?? need.resource,
    tree: undefined,
  }));
  const text = lines(
    body(facts),
    say`Send \`!approve ${id}\` or \`!deny ${id}\`.`,
    lasting.length > 0 && say`To keep allowing ${needsLabel(granted)}, add ${joined(lasting, say`, or `)}.`,
  );

  const offered = durations.filter((duration) => duration === "once" || duration in REACHES);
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

/** `decider` is Markdown. */
export function closedCard(
  facts: CardFacts,
  decider: string | undefined,
  notRun?: LocalizedText,
): LocalizedText {
  const { state, duration } = facts.approval;
  const end = decider ? say`${STATES[state]} by ${decider}` : STATES[state];
  const decision = duration ? say`${end}: ${durationLabel(duration)}.` : say`${end}.`;
  return lines(body(facts), decision, notRun && mapText(notRun, (text) => `⚠ ${literal(text)}`));
}

/** The id of the approval that a text is the card of in any language, or the name of the card's file. */
export function cardIdIn(text: string): string | undefined {
  return /^\P{L}*(?:Approval |审批 |approval[-_])([A-Z\d]{6})\b/u.exec(text)?.[1];
}

function body({ approval: { id, request }, asker, chat, token }: CardFacts): LocalizedText {
  const all = argumentsOf(request);
  const shown = shownPart(all);
  const where = isGroup(chat) || chat.unattended ? chatLabel(chat) : say`their direct chat`;
  return lines(
    say`**Approval ${id}**`,
    say`${asker} asks in ${where} for ${needsLabel(request.needs)}.`,
    ...warningsOf(request, chat, token).map((warning) =>
      mapText(warning, (text) => `⚠ ${literal(shorten(text, 300))}`),
    ),
    `\`${request.tool}\`:`,
    fenced(shown, request.tool.startsWith("file_") && request.detail ? "diff" : ""),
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
