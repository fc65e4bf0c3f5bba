import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { lines } from "../../../runtime/core/language/phrase.ts";
import type { Basics } from "../../basics.ts";
import { signInLink } from "../../cli/output.ts";
import type { Command } from "../../ingress/commands.ts";
import { say } from "./phrases.ts";

export function openCommand({ records, config }: Basics): Command {
  return {
    name: "open",
    hint: "Foyer in a browser",
    summary: say`sign in to Foyer in a browser`,
    run(_words, { chat, account, message }) {
      if (isGroup(chat)) return say`Send that to me in a direct chat.`;
      records.people.meet(account, message.senderName);
      const { code } = records.devices.invite(account);
      const { publicUrl } = config.current;
      return lines(
        publicUrl
          ? say`[Open Foyer](${signInLink(publicUrl, code)}), or enter this code there: \`${code}\``
          : say`Open Foyer's address in a browser, and enter this code: \`${code}\``,
        say`It works once, for ten minutes. Whoever has it can act as you, so give it to nobody.`,
      );
    },
  };
}
