import { Lines } from "../../recall/lines.ts";
import { linksTo } from "../../recall/wording.ts";
import type { ScheduleDeps } from "../deps.ts";

const MARKS = / ?\[(m\d+(?:[,;] ?m\d+)*)\]/g;

/**
 * Turns a digest's marks into links, where the platform has them. A model cites by mark, since it would garble an
 * address, and a mark that names no message of the digest's chats is dropped.
 */
export async function withLinks(
  digest: string,
  chatIds: readonly number[],
  deps: ScheduleDeps,
): Promise<string> {
  const idsIn = (marks = ""): number[] => marks.match(/\d+/g)?.map(Number) ?? [];
  const kept = new Lines(deps.repos.store);
  const cited = [...new Set([...digest.matchAll(MARKS)].flatMap((match) => idsIn(match[1])))]
    .flatMap((id) => kept.find(id) ?? [])
    .filter(({ chatId }) => chatIds.includes(chatId));

  const links = new Map([...(await linksTo(cited, deps))].map(([{ id }, link]) => [id, link]));
  return digest.replace(MARKS, (_, marks: string) =>
    idsIn(marks)
      .map((id) => (links.has(id) ? ` [↗](${links.get(id)})` : ""))
      .join(""),
  );
}
