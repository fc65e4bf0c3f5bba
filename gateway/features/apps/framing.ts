/** A browser does not tell a page that a site has refused to be framed, so Foyer asks the site beforehand. */
import { openNetwork } from "../../../channels/network.ts";
import { Deadline } from "../../../runtime/core/async.ts";
import { type Clock, SECOND_MS } from "../../../runtime/core/clock.ts";
import { matches } from "../../../runtime/core/permissions/patterns.ts";

const PATIENCE_MS = 5 * SECOND_MS;
const MAX_REDIRECTS = 5;

/** A site that Foyer's host cannot reach may still be within the browser's reach, so it is given the frame. */
export async function framingOf(
  site: { readonly url: string; readonly proxy?: string },
  companion: string,
  clock: Clock,
  signal: AbortSignal,
): Promise<"allowed" | "refused" | "unknown"> {
  const deadline = new Deadline(clock, PATIENCE_MS, signal);
  try {
    const { fetch } = await openNetwork(site.proxy);
    let url = new URL(site.url);
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const { status, headers, body } = await fetch(url, { redirect: "manual", signal: deadline.signal });
      await body?.cancel();
      const location = status >= 300 && status < 400 && headers.get("location");
      if (!location) return allowsFraming(headers, new URL(companion)) ? "allowed" : "refused";
      // The frame may not follow it elsewhere, such as to a sign-in.
      if (new URL(location, url).origin !== url.origin) break;
      url = new URL(location, url);
    }
    return "refused";
  } catch {
    return "unknown";
  } finally {
    deadline.clear();
  }
}

/** Where there is a `frame-ancestors`, browsers pay `X-Frame-Options` no heed. */
function allowsFraming(headers: Pick<Headers, "get">, companion: URL): boolean {
  const policies = (headers.get("content-security-policy") ?? "").toLowerCase();
  const lists = [...policies.matchAll(/(?:^|[;,])\s*frame-ancestors([^;,]*)/g)];
  if (lists.length === 0) return !/deny|sameorigin/i.test(headers.get("x-frame-options") ?? "");

  const { protocol, origin, host, hostname, port } = companion;
  const spellings = [protocol, origin, host, ...(port ? [] : [`${protocol}//${hostname}:`, `${hostname}:`])];
  const names = (source: string): boolean =>
    spellings.some((spelling) => matches(source.replace(/\/$/, ""), spelling));
  return lists.every(([, sources = ""]) => sources.trim().split(/\s+/).some(names));
}
