import { z } from "zod";
import { type Chat, groupsTitled } from "../../core/chats/chats.ts";
import { Refusal } from "../../core/errors.ts";
import { localTime } from "../../core/local-time.ts";
import { mentionOf } from "../../core/people/mentions.ts";
import type { Account } from "../../core/people/people.ts";
import type { Tool, ToolContext } from "../../core/tools/tool.ts";
import type { CapabilityDeps } from "../capability.ts";
import { type Directory, isCalled } from "./directory.ts";

const MAX_SHOWN = 100;

const input = z.object({
  query: z.string().trim().max(100).optional().describe("A name or handle. Omit to list the chat"),
  chat: z.string().max(200).optional().describe("Another group's title"),
});

export function peopleFind(deps: CapabilityDeps, directory: Directory): Tool<z.infer<typeof input>> {
  const { repos, platforms, clock } = deps;

  /** Who is in a group is for its own people to know, so another group is listed only in the direct chat of one of them. */
  async function groupNamed(typed: string, { chat, turn }: ToolContext): Promise<Chat> {
    const groups = repos.chats.groups().filter(({ mode }) => mode !== null);
    const address = platforms.addressOf(typed);
    const [group, namesake] = address
      ? groups.filter((each) => each.address === address)
      : groupsTitled(typed, groups);
    if (group?.id === directory.readersOf(chat).id && !namesake) return chat;
    const accounts = repos.people.accountsOf(turn.askerId).map((account) => account.address);
    if (group && !namesake && chat.account && (await platforms.confirms(group, accounts))) return group;
    throw new Refusal(
      "I can list this chat, and in a direct chat an approved group that the asker is in. Give its exact title or its address.",
    );
  }

  function lineOf(account: Account): string {
    const { timezone } = repos.people.localeOf(account.personId);
    const aliases = repos.people.profiles([account.address])[0]?.aliases ?? [];
    const facts = [
      repos.people.roleOf(account.address) ?? "guest",
      aliases.length > 0 && `also ${aliases.map((alias) => JSON.stringify(alias)).join(", ")}`,
      timezone && `${localTime(clock.now(), timezone)} ${timezone}`,
    ];
    return `${mentionOf(account)} (${facts.filter(Boolean).join("; ")})`;
  }

  return {
    name: "people_find",
    description: "Find colleagues, in order to notify, message or ask them.",
    input,
    scope: "people.read",
    readOnly: true,
    keywords:
      "people person colleague member directory who ping mention notify 同事 成员 通讯录 找人 艾特 通知",
    topic: "pinging or asking people",
    async plan({ query, chat: typed }, context) {
      const chat = typed ? await groupNamed(typed, context) : context.chat;
      return {
        need: { resource: "", free: true },
        async run() {
          const { people, isWhole } = await directory.of(chat);
          const found =
            query && !typed
              ? await directory.seenFrom(chat, query)
              : people.filter((profile) => !query || isCalled(profile, query));
          const here = new Set(people.map(({ address }) => address));
          const unique = [...new Map(found.map((profile) => [profile.address, profile])).values()];
          const shown = await directory.record(unique.slice(0, MAX_SHOWN));
          return [
            ...shown.map((each) => lineOf(each) + (here.has(each.address) ? "" : " Not in this chat.")),
            shown.length === 0 && "Nobody matches.",
            unique.length > MAX_SHOWN && `And ${unique.length - MAX_SHOWN} more. Give a name.`,
            !isWhole &&
              "The platform gave no list for this chat, so only those who have written here are known.",
            query && shown.length > 1 && "Several match. Unless the request says which, ask: do not guess.",
            shown.length > 0 &&
              "To notify someone of this chat, write their link as it stands. To reach anyone else, use chat_post with `to` as person:ID. To collect answers, use people_ask.",
          ]
            .filter(Boolean)
            .join("\n");
        },
      };
    },
  };
}
