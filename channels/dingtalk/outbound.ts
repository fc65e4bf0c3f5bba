import { z } from "zod";
import type { Delivery, Outgoing } from "../port.ts";
import type { Api } from "./api.ts";
import { Rejected, toDelivery, Unanswered } from "./failures.ts";
import { isWithOutsider, userOf } from "./payloads.ts";
import type { Webhooks } from "./webhooks.ts";

const TITLE_LENGTH = 40;

const FAILURE_LISTS = ["flowControlledStaffIdList", "invalidStaffIdList", "filteredStaffIdList"] as const;

const staffIds = z.array(z.unknown()).nullish();
const sentSchema = z.object({
  processQueryKey: z.string().nullish(),
  flowControlledStaffIdList: staffIds,
  invalidStaffIdList: staffIds,
  filteredStaffIdList: staffIds,
});

const NO_STAFF_ID =
  "DingTalk gave no staff id for this person, so the bot can only answer them, soon after they write. " +
  "They are outside the organisation, or the robot is not published yet.";

export async function send(api: Api, webhooks: Webhooks, chat: string, message: Outgoing): Promise<Delivery> {
  const { part, plain, key } = message;
  const msgtype = plain ? "text" : "markdown";
  const content = plain ? { content: part.plain } : { title: titleOf(part.plain), text: part.markup };
  try {
    // A webhook does not say what the message is called.
    if (await webhooks.post(chat, { msgtype, [msgtype]: content })) return { kind: "sent", id: key };
    if (isWithOutsider(chat)) return { kind: "held", reason: NO_STAFF_ID };
    return { kind: "sent", id: await post(api, chat, plain ? "sampleText" : "sampleMarkdown", content) };
  } catch (error) {
    return toDelivery(error, !plain);
  }
}

/** The route that needs no session. Gives the message's id, or rejects with a `Failure`. */
export async function post(api: Api, chat: string, msgKey: string, content: object): Promise<string> {
  const userId = userOf(chat);
  const message = { robotCode: api.robotCode, msgKey, msgParam: JSON.stringify(content) };
  const sent = await (userId === undefined
    ? api.call("POST /v1.0/robot/groupMessages/send", { ...message, openConversationId: chat }, sentSchema)
    : api.call("POST /v1.0/robot/oToMessages/batchSend", { ...message, userIds: [userId] }, sentSchema));

  const failure = FAILURE_LISTS.find((list) => sent[list]?.length);
  if (failure) throw new Rejected(200, failure, "");
  if (!sent.processQueryKey) throw new Unanswered("the reply names no message", false);
  return sent.processQueryKey;
}

/** A Markdown message needs a title, which is what notifications and the list of chats show. */
function titleOf(plain: string): string {
  return [...plain.trim().replace(/\s+/g, " ")].slice(0, TITLE_LENGTH).join("");
}
