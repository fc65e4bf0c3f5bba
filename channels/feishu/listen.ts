import { setImmediate as nextTurn } from "node:timers/promises";
import type { Identity, Inbox } from "../port.ts";
import type { Api } from "./api.ts";
import type { Directory } from "./directory.ts";
import { translate } from "./events.ts";
import { findEndpoint, openSocket, type SocketListener } from "./socket.ts";

export async function listen(
  api: Api,
  directory: Directory,
  inbox: Inbox,
  signal: AbortSignal,
): Promise<void> {
  try {
    const identity = await directory.refresh(signal);
    const endpoint = await findEndpoint(api, signal);
    if (signal.aborted) return;
    await receive((listener) => openSocket(api, endpoint, listener), directory, identity, inbox, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** Events are translated side by side, then stored and acknowledged in the order in which they came. */
async function receive(
  open: (listener: SocketListener) => () => void,
  directory: Directory,
  identity: Identity,
  inbox: Inbox,
  signal: AbortSignal,
): Promise<void> {
  let end: (failure?: unknown) => void = () => {};
  const ended = new Promise<unknown>((resolve) => {
    end = resolve;
  });
  const abort = (): void => end();

  // Once a step has failed the chain stays rejected, so nothing later is stored or acknowledged.
  let steps = Promise.resolve();
  function enqueue(step: () => void | Promise<void>): Promise<void> {
    steps = steps.then(step);
    steps.catch(end);
    return steps;
  }

  const close = open({
    lost: end,
    opened: () => void enqueue(() => inbox.connected(identity)),
    event(payload): Promise<void> {
      const translation = translate(payload, directory);
      translation.catch(end);
      return enqueue(async () => {
        const event = await translation;
        signal.throwIfAborted();
        if (event) await inbox.accept([event]);
      });
    },
  });

  signal.addEventListener("abort", abort);
  const failure = await ended;
  signal.removeEventListener("abort", abort);

  // What has arrived is finished, and the SDK gets a moment to acknowledge it.
  await steps.catch(() => {});
  await nextTurn();
  close();
  await steps;
  if (failure) throw failure;
}
