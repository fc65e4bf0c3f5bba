import type { BotMessage, FakePlatform, SendFault } from "../platform.ts";
import type { Call, Routes } from "./api.ts";
import { type Shown, show } from "./content.ts";
import {
  type Card,
  type Chat,
  demand,
  foyerIdOf,
  newId,
  placeOf,
  Refusal,
  type Stored,
  type World,
} from "./world.ts";

const MAX_REQUEST_BYTES = 30 * 1024;

/** What the bot does in chats. */
export class Posting {
  onSend: FakePlatform["onSend"];
  readonly typing: string[] = [];
  readonly pings: string[] = [];
  readonly unfurled: string[] = [];

  readonly #removedReactions = new Set<string>();
  readonly #world: World;
  readonly #byUuid = new Map<string, Stored>();
  readonly #waiting = new Set<{ chat: string; resolve(message: BotMessage): void }>();

  constructor(world: World) {
    this.#world = world;
  }

  readonly routes: Routes = {
    "POST /im/v1/messages": (call) => {
      const id = call.body.receive_id;
      const prefix = { open_id: "ou_", chat_id: "oc_" }[call.query.receive_id_type];
      demand(id.startsWith(prefix), 230001, "receive_id is not of receive_id_type");
      const chat = this.#world.chat(id);
      if (!chat) throw new Refusal(230002, "Bot/User can NOT be out of the chat.");
      return this.#post(call, chat);
    },
    "POST /im/v1/messages/:id/reply": (call) => {
      const parent = this.#world.standing(call.ids[0]);
      return this.#post(call, parent.chat, parent);
    },
    "PATCH /im/v1/messages/:id": (call) => {
      const message = this.#own(call.ids[0]);
      if (message.type !== "interactive") throw new Refusal(230001, "This message is NOT a card.");
      this.#publish(this.#check(call, "interactive", call.body.content));
      message.content = call.body.content;
      message.versions.push(message.content);
      return {};
    },
    "DELETE /im/v1/messages/:id": ({ ids }) => {
      this.#world.needScope("im:message", "im:message:recall", "im:message:send_as_bot");
      this.#own(ids[0]).deleted = true;
      return {};
    },
    "POST /im/v1/messages/:id/reactions": ({ ids, body }) => {
      demand(body.reaction_type.emoji_type === "Typing", 231001, "reaction type is invalid");
      const message = this.#world.standing(ids[0]);
      const id = newId("reaction");
      message.reactions.add(id);
      this.typing.push(foyerIdOf(message.chat));
      return { data: { reaction_id: id } };
    },
    "DELETE /im/v1/messages/:id/reactions/:reaction": ({ ids }) => {
      // After a crash, a bot cannot know that it has removed one already.
      const breach = !this.#removedReactions.has(ids[1]);
      if (!this.#world.standing(ids[0]).reactions.delete(ids[1]))
        throw new Refusal(231011, "invalid reaction_id", { breach });
      this.#removedReactions.add(ids[1]);
      return {};
    },
  };

  #own(id: string): Stored {
    const message = this.#world.standing(id);
    demand(message.author === this.#world.bot, 230026, "No permission to change this message.");
    return message;
  }

  #check({ bytes }: Call, type: string, content: string): Shown {
    demand(bytes <= MAX_REQUEST_BYTES, 230025, "The length of the message content reaches its limit.");
    return show(this.#world, type, content);
  }

  #cardIn(content: string): Card | undefined {
    const { type, data } = JSON.parse(content);
    if (type !== "card") return undefined;
    demand(
      this.#world.cards.has(data.card_id),
      230099,
      "Failed to create card content, ext=cardid is invalid",
    );
    return this.#world.cards.get(data.card_id);
  }

  #publish({ pings, unfurled }: Shown): void {
    this.pings.push(...pings);
    this.unfurled.push(...unfurled);
  }

  #post(call: Call, chat: Chat, parent?: Stored): object | undefined {
    const { msg_type: type, uuid, reply_in_thread: inThread } = call.body;
    demand(uuid?.length <= 50, 230001, "invalid uuid");
    const card = this.#cardIn(call.body.content);
    const content = card ? JSON.stringify(card.json) : call.body.content;
    const shown = this.#check(call, type, content);
    const fault = shown.fileKey ? undefined : this.onSend?.({ chat: foyerIdOf(chat), markup: shown.markup });
    if (fault === "hang") return undefined;
    if (typeof fault === "object" && "status" in fault)
      return void call.response.writeHead(fault.status).end();
    refuseFor(fault, shown);

    if (!this.#byUuid.has(uuid)) {
      demand(!card?.message, 230099, "Failed to create card content, ext=a card can be sent only once");
      const message = this.#world.addMessage({
        chat,
        author: this.#world.bot,
        type,
        content,
        parent,
        inThread,
        reference: card && call.body.content,
      });
      if (card) card.message = message;
      this.#byUuid.set(uuid, message);
      this.#publish(shown);
      for (const waiter of this.#waiting) {
        if (waiter.chat === foyerIdOf(chat) && this.#waiting.delete(waiter))
          waiter.resolve(this.#view(message));
      }
    }
    if (fault === "lostAnswer") return void call.response.destroy();
    return { data: placeOf(this.#byUuid.get(uuid)) };
  }

  next(chat: string): Promise<BotMessage> {
    return new Promise((resolve) => this.#waiting.add({ chat, resolve }));
  }

  visible(chat?: string): BotMessage[] {
    return [...this.#world.messages.values()]
      .filter((message) => message.author === this.#world.bot && !message.deleted)
      .filter((message) => !chat || foyerIdOf(message.chat) === chat)
      .map((message) => this.#view(message));
  }

  #view({ id, chat, type, versions, inThread, root, parent }: Stored): BotMessage {
    const shown = versions.map((content) => show(this.#world, type, content));
    const { text, markup, buttons, fileKey } = shown.at(-1);
    return {
      ...{ id, chat: foyerIdOf(chat), text, markup, file: this.#world.files.get(fileKey) },
      ...(inThread ? { thread: root.id } : { replyTo: parent?.id }),
      versions: shown.map((version) => version.markup),
      buttons: buttons.map(({ label }) => label),
    };
  }
}

function refuseFor(fault: SendFault | undefined, { isStyled }: Shown): void {
  if (fault === "forbidden") throw new Refusal(230013, "Bot has NO availability to this user.");
  if (fault === "badMarkup" && isStyled) {
    throw new Refusal(230099, "Failed to create card content, ext=ErrCode: 11310; table number over limit");
  }
  if (typeof fault === "object" && "retryAfterSeconds" in fault) {
    const headers = { "x-ogw-ratelimit-reset": fault.retryAfterSeconds };
    throw new Refusal(99991400, "request trigger frequency limit", { status: 429, headers });
  }
}
