import { join } from "node:path";
import type { Revision } from "../../channels/port.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { asQuote, type StoredMessage } from "../../runtime/core/chats/messages.ts";
import { codeOf } from "../../runtime/core/errors.ts";
import { removeInside } from "../../runtime/core/files/confined.ts";
import { withoutMentions } from "../../runtime/core/people/mentions.ts";
import { DELETED, reword } from "../../runtime/core/turns/rewording.ts";
import { isUnread, sessionOf } from "../../runtime/core/turns/turns.ts";
import { audienceOf, type Workspaces } from "../../runtime/core/workspaces.ts";
import { addressOf } from "../address.ts";
import type { OpenChannel } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import type { MessageRecorder } from "./recorder.ts";
import { showHeard } from "./steering.ts";

/** Applies edits and deletions to stored messages. It stores nothing new. An edit steers a task that has read the message. */
export class Revisions {
  constructor(
    private readonly context: GatewayContext,
    private readonly workspaces: Workspaces,
    private readonly recorder: MessageRecorder,
  ) {}

  /** Call it inside a write. */
  follow(openChannel: OpenChannel, revision: Revision): void {
    const { repos } = this.context;
    const { timezone } = this.context.config.current;
    const chat = repos.chats.find(addressOf(openChannel.id, revision.chatId));
    if (!chat || (isGroup(chat) && chat.mode === null)) return;

    const typed = revision.text;
    for (const message of repos.messages.copiesOf(chat.id, revision.messageId)) {
      const text =
        typed === null ? null : this.recorder.textOf(typed, repos.attachments.ofMessage(message.id));
      if (withoutMentions(message.text) === (text && withoutMentions(text))) continue;
      reword(repos, chat, message, text, timezone);
      repos.messages.editQuotes(chat.id, message, asQuote({ ...message, text: text ?? DELETED }));
      if (text === null) this.remove(chat, message);
      else this.edit(message, text);
    }
  }

  private edit({ id, turnId, platformId, author }: StoredMessage, text: string): void {
    const { repos } = this.context;
    repos.messages.edit(id, text);
    const asked = turnId === null || author === null ? undefined : repos.turns.get(turnId);
    if (!asked || asked.state === "queued" || platformId === null) return;
    const current = repos.turns.queue(asked.sessionId).find(({ originId }) => originId === asked.originId);
    if (!current) return;
    const personId = asked.steererId ?? asked.askerId;
    const [account] = repos.people.accountsOf(personId);
    repos.turns.submit({
      session: sessionOf(asked),
      asker: { personId, role: repos.people.roleOf(account?.address ?? "") ?? "guest" },
      actor: asked.actor,
      work: asked.work,
      deliver: asked.deliver,
      message: { replyTo: platformId },
      steers: asked.originId,
    });
    showHeard(repos, asked.originId, author ?? "", text);
  }

  private remove(chat: Chat, { id, turnId }: StoredMessage): void {
    const { messages, attachments, turns } = this.context.repos;
    // Before the commit, so that no crash leaves a file that nothing points to.
    for (const { path } of attachments.ofMessage(id)) if (path) this.removeFile(chat, path);
    messages.remove(id);

    // A turn that has started has already read its question. A queued one has nothing left to answer.
    const isMoot = turnId !== null && isUnread(turns.get(turnId)) && !messages.ofTurn(turnId)[0];
    if (isMoot) turns.end(turnId, "cancelled", "");
  }

  /** The chat may have been in another workspace when the file came. */
  private removeFile(chat: Chat, path: string): void {
    for (const workspace of this.workspaces.onDisk()) {
      const root = join(this.workspaces.root, workspace, "files", audienceOf(chat));
      try {
        removeInside(root, path);
        this.workspaces.scaled.prune(root, path);
      } catch (error) {
        if (codeOf(error) !== "ENOENT")
          this.context.owners.reportFault(error, "removing a deleted message's file");
      }
    }
  }
}
