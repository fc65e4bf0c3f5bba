import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ChannelError } from "../port.ts";
import type { Api } from "./api.ts";

const MAX_WAIT_MS = 10_000;

export interface Listing<Item> {
  readonly route: `/${string}`;
  readonly item: z.ZodType<Item>;
  readonly limit: number;
  /** The parameter that takes the id of a page's last item, to give the next page. */
  readonly cursor: "before" | "after";
  /** Where the first page begins, if not at the end of the list. */
  readonly from?: string;
  idOf(item: Item): string;
}

/** Gives a list page by page, without the items that do not fit the schema. */
export async function* pagesOf<Item>(
  api: Api,
  listing: Listing<Item>,
  signal?: AbortSignal,
): AsyncIterable<Item[]> {
  const { route, item, limit, cursor } = listing;
  let position = listing.from;
  const fetchPage = (): Promise<unknown[]> =>
    api.get(route, z.array(z.unknown()), { query: { limit: String(limit), [cursor]: position }, signal });

  for (;;) {
    const page = await fetchPage().catch(async (error: unknown) => {
      // The caller could only begin again, and would meet the same limit on the same page.
      const waitMs = position && error instanceof ChannelError ? error.retryAfterMs : undefined;
      if (!waitMs || waitMs > MAX_WAIT_MS) throw error;
      await sleep(waitMs, undefined, { signal }).catch(() => {});
      return fetchPage();
    });
    const items = page.flatMap((each) => item.safeParse(each).data ?? []);
    yield items;

    const last = items.at(-1);
    if (page.length < limit || !last || listing.idOf(last) === position) return;
    position = listing.idOf(last);
  }
}

export async function allOf<Item>(api: Api, listing: Listing<Item>, signal?: AbortSignal): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pagesOf(api, listing, signal)) items.push(...page);
  return items;
}
