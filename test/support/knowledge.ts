import { FoyerClient, signIn } from "../../desktop-lite/client/client.ts";
import type { User } from "../fakes/platform.ts";
import { codeFor } from "./browser.ts";

/** The API as someone of the team has it after `!open`. */
export async function apiOf(team, user: User): Promise<FoyerClient> {
  const { url } = team.gateway;
  const token = await signIn({ url }, { code: await codeFor(team, user), device: "test" });
  return new FoyerClient({ url, token });
}

export const statusOf = (request: Promise<unknown>) =>
  request.then(
    () => 200,
    (error) => error.status ?? error,
  );

/** The team's group, once it has spoken: its id, and its folder of `memory` or `files`. */
export async function groupOf(team) {
  await team.ask({ from: team.owner, ...team.inGroup, text: "!new" });
  const { id } = team.gateway.runtime.records.chats.find(team.address(team.group));
  return { id, folder: (kind) => `${team.home.root}/workspaces/default/${kind}/chats/${id}` };
}
