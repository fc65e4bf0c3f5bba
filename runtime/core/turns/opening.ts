import { isDeepStrictEqual } from "node:util";
import type { CallDeps } from "../tools/call.ts";
import { brief, briefContinuation, materialOf, pathsToView, type Recalled } from "./briefing.ts";
import { type FileView, prepareFile } from "./file-view.ts";
import type { ContextProvider } from "./instructions.ts";
import type { Turn } from "./turns.ts";
import type { WaitService } from "./wait-service.ts";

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
