import { literal } from "../../../formatters/literal.ts";
import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { type LocalizedText, lines } from "../../../runtime/core/language/phrase.ts";
import { shorten } from "../../../runtime/core/text.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import { say } from "./phrases.ts";

const MAX_LISTED = 50;
const DESCRIPTION_LENGTH = 150;

export function skillCommands({ skills: { library } }: Runtime): Command[] {
  function list(_words: unknown, { chat, role }: Invocation): LocalizedText {
    const skills = library.seenBy(chat);
    const isPrivate = role === "owner" && !isGroup(chat);
    const broken = isPrivate ? library.list(chat.workspace).filter(({ problem }) => problem) : [];
    return lines(
      skills.length > 0
        ? say`Skills that I use here when a task calls for one:`
        : say`This chat has no skills. An owner can add one with \`foyer skills install\`.`,
      ...skills
        .slice(0, MAX_LISTED)
        .map(
          ({ name, description }) =>
            `- ${literal(name)}: ${literal(shorten(description, DESCRIPTION_LENGTH))}`,
        ),
      skills.length > MAX_LISTED && say`- And ${skills.length - MAX_LISTED} more skills.`,
      broken.length > 0 && say`\nSkills that cannot be read: ${broken.length}. \`foyer skills\` says why.`,
    );
  }

  return [{ name: "skills", summary: say`the skills that this chat can use`, run: list }];
}
