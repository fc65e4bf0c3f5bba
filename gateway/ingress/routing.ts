/** A task of the message's session that has begun and is not waiting. */
export interface ActiveTask {
  readonly id: number;
  /** The sender asked for it. */
  readonly isOwn: boolean;
  /** The message replies to its status message. */
  readonly isRepliedTo: boolean;
}

export interface Situation {
  readonly text: string;
  readonly hasFiles: boolean;
  /** It is in a direct chat, mentions Foyer, or follows up the sender's own question. */
  readonly isAddressed: boolean;
  /** It is in a thread under a message. A forum's topic is a room of its own, and no such thread. */
  readonly isInThread: boolean;
  /** The group is listened to. */
  readonly listens: boolean;
  /** In the order in which they run. */
  readonly active: readonly ActiveTask[];
  /** Whether something runs or waits here that the sender may stop. */
  mayStop(): boolean;
}

export type Route =
  { readonly to: "start" | "stop" | "keep" | "drop" } | { readonly to: "steer"; readonly task: number };

export function isBareStop(text: string): boolean {
  return /^(?:stop|停[止下]?)[\s.!。！]*$/i.test(text.trim());
}

/** Decides what becomes of a person's message that is no command. Pure. */
export function routeMessage(situation: Situation): Route {
  const { text, hasFiles, isAddressed, isInThread, listens, active } = situation;
  const task =
    active.find(({ isRepliedTo }) => isRepliedTo) ??
    active.find(({ isOwn }) => isOwn && (isAddressed || isInThread)) ??
    (isInThread ? active[0] : undefined);
  if (!task && !isAddressed) return { to: listens ? "keep" : "drop" };
  if (!hasFiles && isBareStop(text) && situation.mayStop()) return { to: "stop" };
  return task ? { to: "steer", task: task.id } : { to: "start" };
}
