import type { Input } from "../../../client/hooks.ts";

export type RemoteEvent = Input<"sendBrowserInput">["events"][number];

const MAX_AT_ONCE = 500;

/** Sends one request at a time, which keeps the order. Of moves that wait, only the last is sent. */
export function inputQueue(
  send: (events: RemoteEvent[]) => Promise<unknown>,
  fail: (error: unknown) => void,
): (event: RemoteEvent) => void {
  const waiting: RemoteEvent[] = [];
  let isSending = false;

  async function drain(): Promise<void> {
    isSending = true;
    try {
      while (waiting.length > 0) await send(waiting.splice(0, MAX_AT_ONCE));
    } catch (error) {
      // What follows a lost click would be typed into the wrong place.
      waiting.length = 0;
      fail(error);
    }
    isSending = false;
  }

  return (event) => {
    if (event.type === "move" && waiting.at(-1)?.type === "move") waiting.pop();
    waiting.push(event);
    if (!isSending) void drain();
  };
}
