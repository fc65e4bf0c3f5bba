import type { Network } from "../port.ts";

/** Follows no redirect. The time covers `read` as well, and after it only `init.signal` can end the request. */
export async function fetchWithin<Result>(
  timeoutMs: number,
  network: Network,
  url: URL,
  init: RequestInit & { signal: AbortSignal },
  read: (response: Response) => Result | Promise<Result>,
): Promise<Result> {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error("timed out")), timeoutMs);
  try {
    const signal = AbortSignal.any([init.signal, timeout.signal]);
    return await read(await network.fetch(url, { ...init, redirect: "manual", signal }));
  } finally {
    clearTimeout(timer);
  }
}
