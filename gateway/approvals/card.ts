/** A card is drawn from the stored arguments and from nothing that a model wrote about them. */
import { literal } from "../../formatters/literal.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import type { Choice } from "../../runtime/core/outbox/outbox.ts";
import {
  type Approval,
  DURATIONS,
  type Duration,
  type Request,
} from "../../runtime/core/permissions/approvals.ts";
import type { Need } from "../../runtime/core/permissions/need.ts";
import { fenced, shorten, sliceWhole, visible } from "../../runtime/core/text.ts";
import { chatLabel } from "../labels.ts";

/** Small enough for a card to be one message on any platform, so that it can be edited whole. */
const MAX_SHOWN_BYTES = 1500;
const MAX_RESOURCE_LENGTH = 150;

export const DURATION_LABELS: Readonly<Record<Duration, string>> = {
  once: "Once",
  hour: "For an hour",
  chat: "Always in this chat",
  members: "Always for members",
};

export interface CardFacts {
  readonly approval: Approval;
  /** As Markdown. */
  readonly asker: string;
  readonly chat: Chat;
}

/** The exact arguments, with nothing in them that a reader could not see. */
export function argumentsOf({ detail, arguments: json }: Request): string {
  return visible(detail ?? JSON.stringify(JSON.parse(json), null, 2));
}

/** Whether the card shows all of the arguments. Otherwise they go with it as a file. */
export function fitsOnCard(request: Request): boolean {
  return shownPart(argumentsOf(request)) === argumentsOf(request);
}

export function durationsFor({ needs }: Request, isOwner: boolean): Duration[] {
  if (needs.some((need) => need.alwaysAsk)) return ["once"];
  return DURATIONS.filter((duration) => isOwner || duration !== "members");
}

export function warningsOf({ needs }: Request, chat: Chat): string[] {
  const audience = `Everyone in the group${chat.external ? ", outsiders too," : ""} will see the result.`;
  return [...needs.flatMap((need) => need.warning ?? []), ...(isGroup(chat) ? [audience] : [])];
}

export function needLabel({ scope, resource, tree }: Need): string {
  const what = literal(shorten(visible(resource), MAX_RESOURCE_LENGTH));
  return what ? `\`${scope}\` on ${tree ? "all of " : ""}${what}` : `\`${scope}\``;
}

export function openCard(
  facts: CardFacts,
  durations: readonly Duration[],
): { text: string; choices: Choice[] } {
  const { id, request } = facts.approval;
  const lasting = durations.filter((duration) => duration !== "once").map((duration) => REACHES[duration]);
  const granted = request.needs.map((need) =>
    needLabel({ ...need, resource: need.grant ?? need.resource, tree: undefined }),
  );
  const lines = [body(facts), `Send \`!approve ${id}\` or \`!deny ${id}\`.`];
  if (lasting.length > 0)
    lines.push(`To keep allowing ${granted.join(" and ")}, add ${lasting.join(", or ")}.`);

  const choices = durations.map((duration) => ({
    label: DURATION_LABELS[duration],
    command: `/approve ${id} ${duration}`,
  }));
  return {
    text: lines.join("\n"),
    choices: [...choices, { label: "Deny", command: `/deny ${id}` }],
  };
}

const REACHES: Readonly<Record<Duration, string>> = {
  once: "`once`",
  hour: "`hour` for this asker in that chat",
  chat: "`chat` for anyone in it",
  members: "`members` for members anywhere",
};

/** `decider` is Markdown. */
export function closedCard(facts: CardFacts, decider: string | undefined): string {
  const { state, duration } = facts.approval;
  const how = duration ? `: ${DURATION_LABELS[duration].toLowerCase()}` : "";
  return `${body(facts)}\n**${state[0]?.toUpperCase()}${state.slice(1)}**${decider ? ` by ${decider}` : ""}${how}.`;
}

/** The id of the approval that a text is the card of, if it looks like one. */
export function cardIdIn(text: string): string | undefined {
  return /^\W*Approval ([A-Z\d]{6})\b/.exec(text)?.[1];
}

function body({ approval: { id, request }, asker, chat }: CardFacts): string {
  const all = argumentsOf(request);
  const shown = shownPart(all);
  return [
    `**Approval ${id}**`,
    `${asker} asks in ${isGroup(chat) ? chatLabel(chat) : "their direct chat"} for ${request.needs.map(needLabel).join(" and ")}.`,
    ...warningsOf(request, chat).map((warning) => `⚠ ${literal(shorten(warning, 300))}`),
    `\`${request.tool}\`:`,
    fenced(shown, request.tool.startsWith("file_") && request.detail ? "diff" : ""),
    ...(shown === all ? [] : [`⚠ That is only the start. All of it is in the file approval-${id}.txt.`]),
  ].join("\n");
}

/** Counts the characters that platforms escape at their escaped size. */
function shownPart(text: string): string {
  let shown = sliceWhole(text, 0, MAX_SHOWN_BYTES);
  while (Buffer.byteLength(shown.replace(/[<>&`]/g, "&amp;")) > MAX_SHOWN_BYTES)
    shown = sliceWhole(shown, 0, shown.length * 0.9);
  return shown;
}
