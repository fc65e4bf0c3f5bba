import { z } from "zod";
import { ChannelError, type Notes, type Place, type Typing } from "../port.ts";
import { LastingSigns } from "../shared/lasting-signs.ts";
import { type Api, messagePath } from "./api.ts";

const reactionAnswer = z.object({ reaction_id: z.string() });

/** Bots have no typing sign, so a reaction stands in for one. */
export class TypingReactions implements Typing {
  readonly signs: LastingSigns;

  constructor(
    private readonly api: Api,
    notes: Notes,
  ) {
    this.signs = new LastingSigns(notes, "typing reactions", (id, reaction) => this.#remove(id, reaction));
  }

  async show(_place: Place, id: string): Promise<void> {
    if (this.signs.resume(id)) return;
    const body = { reaction_type: { emoji_type: "Typing" } };
    const added = await this.api.call(reactionAnswer, `${messagePath(id)}/reactions`, { body });
    await this.signs.add(id, added.reaction_id);
  }

  hide(_place: Place, id: string): Promise<void> {
    return this.signs.hide(id);
  }

  async #remove(id: string, reaction: string): Promise<void> {
    try {
      await this.api.command(`${messagePath(id)}/reactions/${encodeURIComponent(reaction)}`, {
        method: "DELETE",
      });
    } catch (error) {
      // A refusal means that the message or the reaction is gone.
      if (!(error instanceof ChannelError && error.permanent)) throw error;
    }
  }
}
