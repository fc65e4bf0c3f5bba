import type { Sender } from "../port.ts";
import type { Directory } from "./directory.ts";

/** `<target>` or `<target|label>`. Brackets that a person typed arrive as entities. */
const REFERENCE = /<([^<>|]+)(?:\|([^<>]*))?>/g;
const MAX_LOOKUPS = 30;

/** Turns Slack's references and entities into what a reader sees. A link keeps its address. */
export async function readable(markup: string, directory: Directory): Promise<string> {
  const unlabelled = new Set(markup.match(/(?<=<)[@#]\w+(?=\|?>)/g));
  const lookups = [...unlabelled]
    .slice(0, MAX_LOOKUPS)
    .map(async (target) => [target, await nameOf(target, directory)] as const);
  const names = new Map(await Promise.all(lookups));

  return markup
    .replace(REFERENCE, (_reference, target: string, label?: string) =>
      spell(target, label || names.get(target)),
    )
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
}

/** Other people, and no more of them than `readable` has looked up. */
export async function mentionsIn(markup: string, directory: Directory): Promise<Sender[] | undefined> {
  const self = await directory.self();
  const ids = (markup.match(/(?<=<@)\w+(?=\|?>)/g) ?? []).filter((id) => id !== self.user_id);
  return ids.length > 0
    ? Promise.all(ids.slice(0, MAX_LOOKUPS).map((id) => directory.sender(id)))
    : undefined;
}

async function nameOf(target: string, directory: Directory): Promise<string | undefined> {
  const id = target.slice(1);
  if (target.startsWith("@")) return (await directory.sender(id)).name;
  // The bot may see a private channel whose name the readers of this message may not.
  const chat = await directory.chat(id);
  return chat.isPublic ? chat.info.title : undefined;
}

function spell(target: string, label: string | undefined): string {
  const [sigil, id] = [target.charAt(0), target.slice(1)];
  if (sigil === "@" || sigil === "#") return sigil + (label ?? id);
  if (sigil === "!") return id.includes("^") ? (label ?? "@group") : `@${id}`;
  if (!label) return target;

  // Slack links a typed "example.com" or mail address by itself, and keeps what was typed as the label.
  const wasTyped = label === target || label === target.replace(/^(https?:\/\/|mailto:|tel:)/, "");
  return wasTyped ? label : `${label} (${target})`;
}
