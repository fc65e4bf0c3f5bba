import type { Place } from "../port.ts";
import type { Directory } from "./directory.ts";

/** Put together here, since asking Slack would cost a request for every line that is cited. */
export async function linkTo(directory: Directory, place: Place, ts: string): Promise<string | undefined> {
  // The id of a slash command or of an upload names no message.
  if (!/^\d+\.\d+$/.test(ts)) return undefined;
  const self = await directory.self().catch(() => undefined);
  if (!self?.url) return undefined;

  const link = new URL(`/archives/${place.chat}/p${ts.replace(".", "")}`, self.url);
  if (place.thread && place.thread !== ts) link.search = `thread_ts=${place.thread}&cid=${place.chat}`;
  return link.href;
}
