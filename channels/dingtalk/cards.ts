/** An ordinary message cannot be changed, so a live preview is an AI card. Every call here is metered. */
import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Delivery, Outgoing } from "../port.ts";
import type { Api } from "./api.ts";
import { beforeSending, isRefusal, Rejected, toDelivery } from "./failures.ts";
import { userOf } from "./payloads.ts";

/** The template that DingTalk shares between apps. */
const SHARED_TEMPLATE = "02fcf2f4-5e02-4a85-b672-46d1f715543e.schema";
const VARIABLE = "msgContent";
const FLOW = { writing: "2", done: "3" };

/** A card is changed by the name that Foyer gave it, and recalled by the key that DingTalk did. */
const CARD_ID = /^card (\S+) (.*)$/;
const NOT_A_CARD: Delivery = { kind: "refused", remedy: "DingTalk cannot change an ordinary message." };

const anySchema = z.object({});
const deliveredSchema = z.object({
  result: z
    .array(
      z.object({ success: z.boolean(), carrierId: z.string().nullish(), errorMsg: z.string().nullish() }),
    )
    .catch([]),
});
const recalledSchema = z.object({ failedResult: z.record(z.string(), z.unknown()).nullish() });

/** Delivery comes last, so that no card is in the chat for long before its id is known. */
export async function openCard(api: Api, chat: string, message: Outgoing): Promise<Delivery> {
  const outTrackId = randomUUID();
  try {
    await create(api, outTrackId, message.part.markup).catch(beforeSending);
    const carrierId = await deliver(api, outTrackId, chat);
    return { kind: "sent", id: `card ${outTrackId} ${carrierId}` };
  } catch (error) {
    return toDelivery(error);
  }
}

export async function editCard(api: Api, id: string, { part, draft }: Outgoing): Promise<Delivery> {
  const [, outTrackId] = CARD_ID.exec(id) ?? [];
  if (!outTrackId) return NOT_A_CARD;
  try {
    await (draft ? stream(api, outTrackId, part.markup, false) : finish(api, outTrackId, part.markup));
    return { kind: "sent", id };
  } catch (error) {
    return toDelivery(error);
  }
}

export async function removeCard(api: Api, chat: string, id: string): Promise<Delivery> {
  const [, outTrackId, carrierId] = CARD_ID.exec(id) ?? [];
  if (!outTrackId) return NOT_A_CARD;
  try {
    // A card that cannot be recalled must at least stop looking busy.
    if (!carrierId || !(await recall(api, chat, carrierId))) await finish(api, outTrackId, "");
    return { kind: "sent", id };
  } catch (error) {
    return toDelivery(error);
  }
}

async function create(api: Api, outTrackId: string, content: string): Promise<void> {
  const card = {
    cardTemplateId: api.settings.cardTemplateId ?? SHARED_TEMPLATE,
    outTrackId,
    cardData: { cardParamMap: paramsOf(FLOW.writing, content) },
    callbackType: "STREAM",
    imGroupOpenSpaceModel: { supportForward: true },
    imRobotOpenSpaceModel: { supportForward: true },
  };
  await api.call("POST /v1.0/card/instances", card, anySchema);
}

async function deliver(api: Api, outTrackId: string, chat: string): Promise<string> {
  const { robotCode } = api;
  const userId = userOf(chat);
  const space =
    userId === undefined
      ? { openSpaceId: `dtv1.card//IM_GROUP.${chat}`, imGroupOpenDeliverModel: { robotCode } }
      : {
          openSpaceId: `dtv1.card//IM_ROBOT.${userId}`,
          imRobotOpenDeliverModel: { spaceType: "IM_ROBOT", robotCode },
        };
  const body = { outTrackId, userIdType: 1, ...space };
  const [outcome] = (await api.call("POST /v1.0/card/instances/deliver", body, deliveredSchema)).result;
  if (outcome?.success === false) throw new Rejected(200, "card.notDelivered", outcome.errorMsg ?? "");
  return outcome?.carrierId ?? "";
}

/** A stream that was closed before a crash refuses to close again. The card's state still decides what it shows. */
async function finish(api: Api, outTrackId: string, content: string): Promise<void> {
  await stream(api, outTrackId, content, true).catch(unlessRefused);
  const cardData = { cardParamMap: paramsOf(FLOW.done, content) };
  const update = { outTrackId, cardData, cardUpdateOptions: { updateCardDataByKey: true } };
  await api.call("PUT /v1.0/card/instances", update, anySchema);
}

async function stream(api: Api, outTrackId: string, content: string, isFinalize: boolean): Promise<void> {
  const update = { outTrackId, guid: randomUUID(), key: VARIABLE, content, isFull: true, isError: false };
  await api.call("PUT /v1.0/card/streaming", { ...update, isFinalize }, anySchema);
}

function paramsOf(flowStatus: string, content: string): Record<string, string> {
  return {
    flowStatus,
    [VARIABLE]: content,
    staticMsgContent: "",
    sys_full_json_obj: JSON.stringify({ order: [VARIABLE] }),
    config: JSON.stringify({ autoLayout: true }),
  };
}

async function recall(api: Api, chat: string, carrierId: string): Promise<boolean> {
  const body = { robotCode: api.robotCode, processQueryKeys: [carrierId] };
  const recalling =
    userOf(chat) === undefined
      ? api.call(
          "POST /v1.0/robot/groupMessages/recall",
          { ...body, openConversationId: chat },
          recalledSchema,
        )
      : api.call("POST /v1.0/robot/otoMessages/batchRecall", body, recalledSchema);
  const answer = await recalling.catch(unlessRefused);
  return answer !== undefined && answer.failedResult?.[carrierId] === undefined;
}

function unlessRefused(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}
