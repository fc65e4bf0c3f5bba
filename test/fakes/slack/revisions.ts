import type { Posted } from "../platform.ts";
import { escapeText } from "./mrkdwn.ts";
import type { Sockets } from "./sockets.ts";
import type { Json, StoredMessage, Workspace } from "./workspace.ts";

const SLACKBOT = { id: "USLACKBOT", name: "Slackbot" };

/** What can happen to a message after it was posted. */
export interface Revisions {
  edit(posted: Posted, text: string): void;
  /** A message that has replies leaves a placeholder behind. */
  remove(posted: Posted): void;
  /** Slack adds the preview of a link. */
  unfurl(posted: Posted): void;
}

export function revisions(workspace: Workspace, sockets: Sockets): Revisions {
  function change(message: StoredMessage, fields: Json, author = message.author): void {
    const previous = workspace.describe(message);
    message.content = { ...message.content, ...fields };
    message.author = author;
    sockets.announceChange(message, previous);
  }

  return {
    edit({ chat, id }, text) {
      const message = workspace.message(chat, id);
      change(message, {
        text: escapeText(text),
        edited: { user: message.author.id, ts: workspace.nextTs() },
      });
    },

    remove({ chat, id }) {
      const message = workspace.message(chat, id);
      if (workspace.describe(message).reply_count) {
        const placeholder = { subtype: "tombstone", text: "This message was deleted.", files: undefined };
        change(message, placeholder, { ...SLACKBOT, team: workspace.team });
      } else {
        workspace.remove(message);
        sockets.announceDeletion(message);
      }
    },

    unfurl({ chat, id }) {
      const preview = { from_url: "https://a.example", title: "A page", text: "Its first lines" };
      change(workspace.message(chat, id), { attachments: [preview] });
    },
  };
}
