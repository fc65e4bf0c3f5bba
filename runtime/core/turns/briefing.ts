import { isDeepStrictEqual } from "node:util";
import type { StoredAttachment } from "../chats/attachments.ts";
import { type Chat, isGroup } from "../chats/chats.ts";
import { type StoredMessage, speakerOf } from "../chats/messages.ts";
import { localTime } from "../local-time.ts";
import type { Repositories } from "../repositories.ts";
import { shorten } from "../text.ts";
import type { CallDeps } from "../tools/call.ts";
import type { FileView } from "./file-view.ts";
import { prepareFile } from "./file-view.ts";
import type { ContextProvider } from "./instructions.ts";
import type { ContextSource, Image, UserEntry } from "./transcript.ts";
import type { Turn } from "./turns.ts";
import type { WaitService } from "./wait-service.ts";
import type { Wait } from "./waits.ts";

const MAX_OVERHEARD_LINES = 50;
const MAX_OVERHEARD_FILES = 4;
const MAX_OVERHEARD_LENGTH = 4000;

/** What is gathered for a turn before the write that opens it. */
export interface Recalled {
  /** The chat as it was when the context providers were asked. */
  readonly chat: Chat;
  readonly texts: readonly string[];
  readonly sources: readonly ContextSource[];
  /** By path. */
  readonly views: ReadonlyMap<string, FileView>;
}

/** The messages that a turn opens with. */
interface OpeningMessages {
  readonly asked: readonly Said[];
  readonly overheard: readonly Said[];
}

interface Said {
  readonly message: StoredMessage;
  readonly files: StoredAttachment[];
}

function materialOf(turn: Turn, chat: Chat, repos: Repositories): OpeningMessages {
  const withFiles = (message: StoredMessage): Said => ({
    message,
    files: repos.attachments.ofMessage(message.id),
  });
  return {
    asked: repos.messages.ofTurn(turn.id).map(withFiles),
    overheard: overheardBefore(turn, chat, repos).map(withFiles),
  };
}

/** The paths of the files that `brief` needs a view of. */
function pathsToView({ asked, overheard }: OpeningMessages): string[] {
  return [...newestFiles(overheard), ...asked.flatMap(({ files }) => files)].flatMap(
    ({ path, transcript }) => (path && transcript === null ? path : []),
  );
}

function newestFiles(overheard: OpeningMessages["overheard"]): StoredAttachment[] {
  return overheard.flatMap(({ files }) => files).slice(-MAX_OVERHEARD_FILES);
}

/** Writes the entry that opens a turn. Whatever varies from turn to turn goes in here. */
function brief(
  turn: Turn,
  { asked, overheard }: OpeningMessages,
  { chat, texts, sources, views }: Recalled,
  { conversations, messages }: Repositories,
  timezone: string,
): UserEntry {
  conversations.markHeard(turn.conversationId, messages.lastId(turn.sessionId));

  const last = asked.at(-1)?.message;
  const lines = [heading(turn, chat, last?.author, last?.sentAt ?? 0, timezone), ...texts];
  const images: Image[] = [];
  const show = (attachment: StoredAttachment): void => {
    if (attachment.transcript !== null) return;
    const view = views.get(attachment.path ?? "") ?? {
      kind: "unread",
      reason: attachment.problem ?? "it did not arrive",
    };
    lines.push(fileLines(attachment, view));
    if (view.kind === "image" && attachment.path)
      images.push({ path: attachment.path, mediaType: view.mediaType });
  };

  if (overheard.length > 0) {
    lines.push(
      "<earlier>",
      ...overheard.map(({ message, files }) => overheardLine(message, files, timezone)),
    );
    newestFiles(overheard).forEach(show);
    lines.push("</earlier>");
  }

  for (const { message, files } of asked) {
    if (message.quote) lines.push(`<quote>\n${message.quote}\n</quote>`);
    if (message.forwardedFrom) lines.push(`[Forwarded from ${JSON.stringify(message.forwardedFrom)}]`);
    if (message.text) lines.push(message.text);
    files.forEach(show);
  }
  return { role: "user", text: lines.join("\n"), images, sources };
}

/** Writes the entry that opens a continuation. The results of its calls follow as entries of their own. */
function briefContinuation(
  turn: Turn,
  wait: Wait,
  ending: string,
  repos: Repositories,
  timezone: string,
): UserEntry {
  const { tool, calls } = wait.request;
  const asker = repos.people.accountsOf(turn.askerId)[0]?.name;
  const later = calls.length > 1 ? ", and so were the calls that waited behind it" : "";
  const news =
    wait.state === "approved"
      ? `Your pending call to ${tool} ${ending}, and Foyer has made it for you. Go on from its result.`
      : `Your pending call to ${tool} was dropped${later}: ${ending}. Tell the asker, and do not look for a way round it.`;
  const text = `${heading(turn, repos.chats.get(turn.chatId), asker, wait.decidedAt ?? 0, timezone)}\n[${news}]`;
  return { role: "user", text, images: [] };
}

/** For a question that opens a thread, the context is the talk at the chat's top level. */
function overheardBefore(
  turn: Turn,
  chat: Chat,
  { sessions, conversations, messages }: Repositories,
): StoredMessage[] {
  const top = turn.opensThread && chat.mode === "listen" && sessions.find({ chatId: chat.id, thread: "" });
  const [sessionId, conversationId] = top
    ? [top.id, conversations.newest(top.id)]
    : [turn.sessionId, turn.conversationId];
  const heardThrough = conversationId ? conversations.heardThrough(conversationId) : 0;
  return messages.overheard(sessionId, heardThrough, MAX_OVERHEARD_LINES);
}

/** Names and titles are quoted, since their owners choose them. */
function heading(
  turn: Turn,
  chat: Chat,
  asker: string | null | undefined,
  at: number,
  timezone: string,
): string {
  const when = `${localTime(at, timezone)} ${timezone}`;
  const group = `group${chat.title && ` ${JSON.stringify(chat.title)}`}${chat.external ? " (outsiders present)" : ""}`;
  const where = chat.unattended
    ? "unattended run"
    : `${isGroup(chat) ? group : "direct chat"} on ${chat.platform}`;
  const who = `${JSON.stringify(asker)} (${turn.askerRole}, person ${turn.askerId})`;
  return `[${when} | ${where} | from ${who}]`;
}

export function overheardLine(message: StoredMessage, files: StoredAttachment[], timezone: string): string {
  const names = files.map((file) => ` [File ${JSON.stringify(file.name)}]`).join("");
  return `${localTime(message.sentAt, timezone)} ${speakerOf(message)}: ${shorten(message.text, MAX_OVERHEARD_LENGTH)}${names}`;
}

export function fileLines({ name, mediaType, path }: StoredAttachment, view: FileView): string {
  const quoted = JSON.stringify(name);
  const saved = path ? ` It is saved as ${path}.` : "";
  switch (view.kind) {
    case "image":
      return `[Image ${quoted}.${saved}]`;
    case "text":
      return `<file name=${quoted} path="${path}">\n${view.text}\n</file>`;
    case "document":
      return `[File ${quoted} is saved as ${path}, for file_read.]`;
    case "unread":
      return `[File ${quoted} (${mediaType}) was attached, but you cannot read it: ${view.reason}.${saved}]`;
  }
}

export async function recall(
  turn: Turn,
  {
    repos,
    contextProviders,
    workspaces,
    images,
  }: CallDeps & { contextProviders: readonly ContextProvider[] },
  signal: AbortSignal,
): Promise<Recalled> {
  const chat = repos.chats.get(turn.chatId);
  const isNew = turn.state === "queued" && turn.work.kind === "agent" && !turn.waitId;
  const paths = isNew ? pathsToView(materialOf(turn, chat, repos)) : [];
  const viewOf = async (path: string): Promise<[string, FileView]> => [
    path,
    await prepareFile(workspaces.ownFolder(chat).root, path, images, signal),
  ];
  const views = new Map(await Promise.all(paths.map(viewOf)));
  const advice = await Promise.all(
    isNew && !chat.unattended?.isBare
      ? contextProviders.map((provider) => provider.recall?.(turn, chat, signal) ?? "")
      : [],
  );
  const texts = advice.map((item) => (typeof item === "string" ? item : item.text)).filter(Boolean);
  const sources = advice.flatMap((item) => (typeof item === "string" ? [] : item.sources));
  return { chat, texts, sources, views };
}

/** Marks a turn as running, with its opening entry. Undefined when it is not ready. Call it inside a write. */
export function begin(
  turnId: number,
  recalled: Recalled,
  parts: CallDeps & { waits: WaitService; contextProviders: readonly ContextProvider[] },
): Turn | undefined {
  const { repos, clock, settings } = parts;
  const turn = repos.turns.get(turnId);
  if (turn.state !== "queued" && turn.state !== "paused") return undefined;

  if (turn.state === "queued" && turn.work.kind === "agent") {
    // Another message may have joined the turn since it was found ready.
    if (turn.readyAt > clock.now() || repos.attachments.pendingFor(turn).length > 0) return undefined;
    if (parts.contextProviders.some((provider) => provider.isReady?.(turn) === false)) return undefined;
    // Outsiders may have joined the chat meanwhile.
    if (!isDeepStrictEqual(repos.chats.get(turn.chatId), recalled.chat)) return undefined;
    // A file may have arrived while images were being scaled.
    const material = materialOf(turn, recalled.chat, repos);
    if (!turn.waitId && pathsToView(material).some((path) => !recalled.views.has(path))) return undefined;
    const { timezone } = settings();
    const wait = turn.waitId ? repos.waits.get(turn.waitId) : undefined;
    const opening = wait
      ? briefContinuation(turn, wait, parts.waits.kindOf(wait).describeEnd(wait), repos, timezone)
      : brief(turn, material, recalled, repos, timezone);
    repos.conversations.append(turn.conversationId, turnId, opening);
  }
  repos.turns.start(turnId);
  return turn;
}
