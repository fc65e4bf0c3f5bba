import { FoyerClient, signIn } from "../../desktop-lite/client/client.ts";
import type { User } from "../fakes/platform.ts";

/** A sign-in code: the terminal's owner's, or the one that `!open` gives a person of the team. */
export async function codeFor(team, user?: User): Promise<string> {
  if (!user) return (await team.api.call("inviteDevice", {})).code;
  const { text } = await team.ask({ from: user, text: "!open" });
  return /\w{4}-\w{4}-\w{4}/.exec(text)[0];
}

/** The API as someone has it who has signed in to the companion. */
export async function signedIn(team, user?: User): Promise<FoyerClient> {
  const { url } = team.gateway;
  return new FoyerClient({
    url,
    token: await signIn({ url }, { code: await codeFor(team, user), device: "Laptop" }),
  });
}
