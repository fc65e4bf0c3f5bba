/** What the owners are told of folders that a lost or replaced database has left without a person or a group. */

import { lines } from "../../runtime/core/language/phrase.ts";
import type { Repositories } from "../../runtime/core/repositories.ts";
import type { GatewayContext } from "../context.ts";
import { say } from "./phrases.ts";

const MAX_LISTED = 10;

/** Call it at each start. No folder is reported twice. */
export async function reportUnclaimed({ repos, owners }: GatewayContext): Promise<void> {
  const folders = repos.ids.unclaimed();
  if (folders.length === 0) return;
  const news = await repos.store.write(() =>
    folders.filter(({ name }) => repos.receipts.issue(`unclaimed ${name}`)),
  );
  if (news.length === 0) return;

  owners.warn(
    lines(
      say`I found memory and files of people or groups that my database does not know. The database was probably lost or replaced. Nobody else is given these folders:`,
      ...folders
        .slice(0, MAX_LISTED)
        .map(({ name, address }) => `- \`${name}\`${address ? ` (\`${address}\`)` : ""}`),
      "",
      folders.length > MAX_LISTED && say`\`foyer folders\` lists all ${folders.length}.`,
      say`To get everything back, stop Foyer and put the earlier foyer.db in its place, or run \`foyer restore\` with a backup.`,
      say`Otherwise, a person whose address is shown gets their folder back when they next write. Hand over any other with \`foyer folders give FOLDER ADDRESS\`.`,
    ),
    "markdown",
  );
}

export function unclaimedProblem({ ids }: Repositories): string | false {
  return (
    ids.unclaimed().length > 0 &&
    "Some folders of memory and files belong to nobody whom the database knows. `foyer folders` lists them."
  );
}
