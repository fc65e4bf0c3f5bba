import { isDeepStrictEqual } from "node:util";
import type { CallParts } from "../tools/call.ts";
import type { Adviser } from "./adviser.ts";
import { brief, briefContinuation, materialOf, pathsToView, type Recalled } from "./briefing.ts";
import { type FileView, prepareFile } from "./file-view.ts";
import type { Turn } from "./turns.ts";
import type { WaitService } from "./wait-service.ts";

export async function recall(
  turn: Turn,
  { records, advisers, workspaces, images }: CallParts & { advisers: readonly Adviser[] },
  signal: AbortSignal,
): Promise<Recalled> {
  const chat = records.chats.get(turn.chatId);
  const isNew = turn.state === "queued" && turn.work.kind === "agent" && !turn.waitId;
  const paths = isNew ? pathsToView(materialOf(turn, chat, records)) : [];
  const viewOf = async (path: string): Promise<[string, FileView]> => [
    path,
    await prepareFile(workspaces.ownFolder(chat).root, path, images, signal),
  ];
  const views = new Map(await Promise.all(paths.map(viewOf)));
  const advice = await Promise.all(
    isNew && !chat.unattended?.isBare
      ? advisers.map((adviser) => adviser.recall?.(turn, chat, signal) ?? "")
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
  parts: CallParts & { waits: WaitService; advisers: readonly Adviser[] },
): Turn | undefined {
  const { records, clock, settings } = parts;
  const turn = records.turns.get(turnId);
  if (turn.state !== "queued" && turn.state !== "paused") return undefined;

  if (turn.state === "queued" && turn.work.kind === "agent") {
    // Another message may have joined the turn since it was found ready.
    if (turn.readyAt > clock.now() || records.attachments.pendingFor(turn).length > 0) return undefined;
    if (parts.advisers.some((adviser) => adviser.isReady?.(turn) === false)) return undefined;
    // Or outsiders may have joined the chat.
    if (!isDeepStrictEqual(records.chats.get(turn.chatId), recalled.chat)) return undefined;
    // Or a file may have come while images were scaled.
    const material = materialOf(turn, recalled.chat, records);
    if (!turn.waitId && pathsToView(material).some((path) => !recalled.views.has(path))) return undefined;
    const { timezone } = settings();
    const wait = turn.waitId ? records.waits.get(turn.waitId) : undefined;
    const opening = wait
      ? briefContinuation(turn, wait, parts.waits.kindOf(wait).describeEnd(wait), records, timezone)
      : brief(turn, material, recalled, records, timezone);
    records.conversations.append(turn.conversationId, turnId, opening);
  }
  records.turns.start(turnId);
  return turn;
}
