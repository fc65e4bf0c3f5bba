/** For long work on the main thread, which lets the chats have their turn every few milliseconds. */
import { setImmediate as breathe } from "node:timers/promises";

const SLICE_MS = 10;

/** Gives a function to await at each step, which pauses once a slice of time is used up. */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await breathe();
    since = performance.now();
  };
}

/** Goes through the items, and pauses whenever making and using them has taken a slice of time. */
export async function* paced<T>(items: Iterable<T> | AsyncIterable<T>): AsyncGenerator<T> {
  const pace = pacer();
  for await (const item of items) {
    yield item;
    await pace();
  }
}

/** Like `flatMap`, for many items or slow ones. */
export async function pacedFlatMap<T, U>(
  items: Iterable<T> | AsyncIterable<T>,
  map: (item: T) => readonly U[] | Promise<readonly U[]>,
): Promise<U[]> {
  const all: U[] = [];
  for await (const item of paced(items)) for (const result of await map(item)) all.push(result);
  return all;
}

/** Lets a turn that was just queued make its opening write and ask its model. What follows overlaps with that wait. */
export async function afterTurnsOpen(): Promise<void> {
  await breathe();
  await breathe();
}
