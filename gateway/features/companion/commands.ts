import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { lines } from "../../../runtime/core/language/phrase.ts";
import { signInLink } from "../../cli/output.ts";
import type { GatewayContext } from "../../context.ts";
import type { Command } from "../../ingress/commands.ts";
import { say } from "./phrases.ts";

export function openCommand({ repos, config }: GatewayContext): Command {
  return {
    name: "open",
    hint: "Foyer in a browser",
    summary: say`sign in to Foyer in a browser`,
    run(_words, { chat, account, message }) {
      if (isGroup(chat)) return say`Send that to me in a direct chat.`;
      repos.people.upsert(account, message.senderName);
      const { code } = repos.devices.invite(account);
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
