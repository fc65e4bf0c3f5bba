import type { Identity, Inbox } from "../port.ts";
import { Steps } from "../shared/steps.ts";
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
  const steps = new Steps();
  const socket = new Socket(api, {
    ended: steps.end,
    hello: () => void steps.add(() => inbox.connected(identity)),
    envelope(id, frame): void {
      const translation = translate(frame, directory);
      translation.catch(steps.end);
      void steps.add(async () => {
        const { event, notice } = await translation;
        if (signal.aborted) return;
        if (event) await inbox.accept([event]);
        socket.acknowledge(id, notice);
      });
    },
  });

  socket.open();
  await steps.untilEnded(signal, () => socket.close());
}
