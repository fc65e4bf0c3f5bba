import { z } from "zod";
import { isGroup, namesOf } from "../../core/chats/chats.ts";
import type { ThreadRef } from "../../core/chats/sessions.ts";
import type { Clock } from "../../core/clock.ts";
import { plainName } from "../../core/naming.ts";
import type { OutboxMessage } from "../../core/outbox/outbox.ts";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import type { Repositories } from "../../core/repositories.ts";
import type { Scopes, Tool } from "../../core/tools/tool.ts";
import type { Capability, CapabilityDeps, Destination, FindDestination } from "../capability.ts";
import { say } from "./phrases.ts";

export const MAX_POST_LENGTH = 100_000;

const input = z.object({
  to: z
    .string()
    .max(200)
    .describe("A group's exact title, person:ID, or an address: CHANNEL:CHAT or CHANNEL:CHAT:THREAD"),
  text: z.string().trim().min(1).max(MAX_POST_LENGTH).describe("Markdown"),
});

interface PostOptions extends Pick<OutboxMessage, "fallback" | "replyTo"> {
  readonly isRoutine?: boolean;
  /** It tells of other chats, so the agent there is not shown it. */
  readonly isUnkept?: boolean;
}

/** Queues a post, and keeps it so that the agent there knows what people are replying to. Call it inside a write. */
export function post(
  { sessions, messages, outbox }: Repositories,
  threadRef: ThreadRef,
  text: string,
  now: number,
  { isRoutine, isUnkept, ...options }: PostOptions = {},
): number {
  const session = sessions.enter(threadRef);
  if (!isUnkept) messages.add(session, { text, sentAt: now, isRoutine });
  return outbox.add(session, { kind: "reply", text, ...options });
}

/** As someone would type it. A direct chat goes by its person's account. */
export function destinationAddress({ chat, thread }: Destination): string {
  return [chat.account ?? chat.address, thread].filter(Boolean).join(":");
}

export function postNeed({ chat, thread }: Destination): PermissionRequest {
  const address = chat.account ?? chat.address;
  const names = namesOf(chat);
  const aliases = thread ? [...names, ...names.map((name) => `${name}:${thread}`)] : names;
  const readers = isGroup(chat)
    ? say`Everyone in “${chat.title || address}”${chat.external ? say`, outsiders too,` : ""}`
    : chat.title;
  return {
    scope: "chat.post",
    resource: address,
    aliases,
    eachTime: true,
    warning: say`${readers} will read this.`,
  };
}

function chatPost(
  repos: Repositories,
  clock: Clock,
  findDestination: FindDestination,
): Tool<z.infer<typeof input>> {
  return {
    name: "chat_post",
    description: "Post a message to another chat, group or person, on any platform.",
    keywords: "announce broadcast notify forward tell channel DM 发消息 转发 通知 告诉 公告 私信 其他群 频道",
    topic: "posting to other chats",
    input,
    scope: "chat.post",
    readOnly: false,
    sendsMessage: true,
    async plan({ to, text }) {
      const { chat, thread } = await repos.store.write(() => findDestination(to));
      const need = postNeed({ chat, thread });
      const address = need.resource;
      return {
        need,
        // A title can pass to another group, and outsiders can join one.
        basis: `${chat.id} ${chat.external}`,
        detail: `To ${plainName(chat, repos.store)}${thread && `, thread ${thread}`}:\n${text}`,
        async run() {
          await repos.store.write(() => post(repos, { chatId: chat.id, thread }, text, clock.now()));
          return `It is on its way to ${address}.`;
        },
      };
    },
  };
}

export const scopes: Scopes = {
  "chat.post": () => say`posting to another chat`,
};

export function open({ repos, clock, findDestination }: CapabilityDeps): Capability {
  return { tools: [chatPost(repos, clock, findDestination)] };
}
