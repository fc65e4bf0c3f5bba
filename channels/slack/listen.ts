import type { Identity, Inbox } from "../port.ts";
import type { Api } from "./api.ts";
import type { Directory } from "./directory.ts";
import { translate } from "./events.ts";
import { identityOf } from "./identity.ts";
import { Socket } from "./socket.ts";

export async function listen(
  api: Api,
  directory: Directory,
  inbox: Inbox,
  signal: AbortSignal,
): Promise<void> {
  try {
    const identity = identityOf(await directory.refresh(signal));
    if (!signal.aborted) await receive(api, directory, identity, inbox, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** Envelopes are translated side by side, then stored and acknowledged in the order in which they came. */
async function receive(
  api: Api,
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
  function enqueue(step: () => void | Promise<void>): void {
    steps = steps.then(step);
    steps.catch(end);
  }

  const socket = new Socket(api, {
    ended: end,
    hello: () => enqueue(() => inbox.connected(identity)),
    envelope(id, frame): void {
      const translation = translate(frame, directory);
      translation.catch(end);
      enqueue(async () => {
        const { event, notice } = await translation;
        if (signal.aborted) return;
        if (event) await inbox.accept([event]);
        socket.acknowledge(id, notice);
      });
    },
  });

  signal.addEventListener("abort", abort);
  socket.open();
  const failure = await ended;
  signal.removeEventListener("abort", abort);

  // What has arrived is finished while it can still be acknowledged; stragglers are stored all the same.
  await steps.catch(() => {});
  await socket.close();
  await steps;
  if (failure) throw failure;
}
