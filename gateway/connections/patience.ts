import PQueue from "p-queue";
import { type Clock, SECOND_MS, sleep } from "../../runtime/core/clock.ts";
import { StorageError } from "../../runtime/core/store/store.ts";
import type { Accept } from "./link.ts";

const RETRY_MS = 5 * SECOND_MS;

/** For a platform that never delivers a message twice: while the disk is full, events wait in memory, in order. */
export function patiently(accept: Accept, clock: Clock, signal: AbortSignal): Accept {
  const line = new PQueue({ concurrency: 1 });
  return (source, events) =>
    line.add(async () => {
      for (;;) {
        try {
          return await accept(source, events);
        } catch (error) {
          if (!(error instanceof StorageError) || signal.aborted) throw error;
          await sleep(clock, RETRY_MS, signal);
        }
      }
    });
}
