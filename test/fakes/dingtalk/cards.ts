import { demand, Refusal } from "./refusal.ts";
import type { Post, World } from "./world.ts";

const SHARED_TEMPLATE = "02fcf2f4-5e02-4a85-b672-46d1f715543e.schema";

interface Card {
  params: Record<string, string>;
  post?: Post;
  isStreamClosed?: boolean;
}

/** AI cards: made, delivered, then streamed into. */
export class Cards {
  /** While false, the app lacks the permissions for cards. */
  isPermitted = true;
  readonly #cards = new Map<string, Card>();

  constructor(private readonly world: World) {}

  /** "2" while a card is being written, and "3" once it is done. */
  states(): string[] {
    return [...this.#cards.values()].map(({ params }) => params.flowStatus);
  }

  create({ cardTemplateId, outTrackId, cardData, imGroupOpenSpaceModel, imRobotOpenSpaceModel }): object {
    if (!this.isPermitted)
      throw new Refusal(403, "Forbidden.AccessDenied.AccessTokenPermissionDenied", "[Card.Instance.Write]");
    if (cardTemplateId !== SHARED_TEMPLATE) throw new Refusal(400, "param.templateNotExist");
    demand(outTrackId && !this.#cards.has(outTrackId), "param.cardAlreadyExist");
    demand(imGroupOpenSpaceModel && imRobotOpenSpaceModel, "param.openSpaceModelInvalid");
    this.#cards.set(outTrackId, { params: paramsOf(cardData) });
    return { success: true, result: outTrackId };
  }

  deliver({ outTrackId, openSpaceId, userIdType, imGroupOpenDeliverModel, imRobotOpenDeliverModel }): object {
    const card = this.#card(outTrackId);
    const [, spaceType, spaceId] = /^dtv1\.card\/\/(IM_GROUP|IM_ROBOT)\.(.+)$/.exec(openSpaceId) ?? [];
    demand(spaceId && userIdType === 1, "param.openSpaceIdInvalid");
    const isGroup = spaceType === "IM_GROUP";
    this.world.checkRobot((isGroup ? imGroupOpenDeliverModel : imRobotOpenDeliverModel)?.robotCode);

    const room = this.world.rooms.get(isGroup ? spaceId : `dm-${spaceId}`);
    if (!room)
      return { success: true, result: [{ spaceId, spaceType, success: false, errorMsg: "no such space" }] };
    const markup = card.params.msgContent ?? "";
    this.world.suffer(this.world.onSend?.({ chat: room.chat, markup }), true, () => {
      card.post = this.world.post(room, { ...this.world.render(markup), route: "card" });
    });
    return { success: true, result: [{ spaceId, spaceType, success: true, carrierId: card.post.id }] };
  }

  update({ outTrackId, cardData, cardUpdateOptions }): object {
    const card = this.#card(outTrackId);
    card.params = { ...(cardUpdateOptions?.updateCardDataByKey ? card.params : {}), ...paramsOf(cardData) };
    return this.#show(card);
  }

  stream({ outTrackId, guid, key, content, isFull, isFinalize }): object {
    const card = this.#card(outTrackId);
    demand(guid && key === "msgContent" && typeof content === "string" && isFull, "param.stream.invalid");
    if (card.isStreamClosed) throw new Refusal(400, "param.stream.finalized");
    card.params.msgContent = content;
    card.isStreamClosed = isFinalize;
    return this.#show(card);
  }

  #show({ post, params: { msgContent = "" } }: Card): object {
    if (post && post.markup !== msgContent)
      Object.assign(post, this.world.render(msgContent), { versions: [...post.versions, msgContent] });
    return { success: true, result: true };
  }

  #card(outTrackId: string): Card {
    const card = this.#cards.get(outTrackId);
    if (!card) throw new Refusal(400, "param.cardNotExist");
    return card;
  }
}

function paramsOf({ cardParamMap }): Record<string, string> {
  const holdsOnlyStrings = Object.values(cardParamMap).every((value) => typeof value === "string");
  demand(holdsOnlyStrings, "param.cardParamMap.invalid");
  return cardParamMap;
}
