/** OpenRouter's sign-in, in its form without a return address: the page shows a code, which suits a server best. */
import { createHash, randomBytes } from "node:crypto";
import { z } from "zod";
import { networkFault, openNetwork } from "../../../channels/network.ts";
import { PRESETS } from "../../../runtime/core/agents/models/presets.ts";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { proxyFor, tidy, webAddress } from "../../config/values.ts";
import { Dialogue } from "../connect-dialogue.ts";
import type { Draft, Values } from "./draft.ts";

const TIMEOUT_MS = 30 * SECOND_MS;
const METHOD = "S256";
const grant = z.object({ key: z.string().min(1) });

/** What would fail later is refused before the user has signed in for nothing. */
export function keyByFlags(draft: Draft, { preset, model, apiKey, baseUrl }: Values): Promise<string> {
  if (preset?.toLowerCase() !== "openrouter" || !model || apiKey)
    throw new Refusal("--sign-in goes with --preset openrouter and --model, in place of --api-key.");
  if (baseUrl && !webAddress.safeParse(baseUrl).success)
    throw new Refusal("--base-url takes an address that starts with https://.");
  return keyBySignIn(draft, baseUrl);
}

export async function keyBySignIn(
  draft: Draft,
  baseUrl: string = PRESETS.openrouter?.baseUrl ?? "",
): Promise<string> {
  const { fetch } = await openNetwork(proxyFor(undefined, draft.config().web.proxy, baseUrl));
  const verifier = randomBytes(32).toString("base64url");
  const code = await askForCode(baseUrl, createHash("sha256").update(verifier).digest("base64url"));

  const response = await fetch(`${baseUrl.replace(/\/+$/, "")}/auth/keys`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ code, code_verifier: verifier, code_challenge_method: METHOD }),
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw new Refusal(`OpenRouter cannot be reached (${networkFault(error).reason}).`);
  });
  const key = grant.safeParse(await response.json().catch(() => undefined)).data?.key;
  if (!response.ok || !key)
    throw new Refusal(
      `OpenRouter did not take the code (HTTP ${response.status}). A code works once, for ten minutes. Sign in again.`,
    );
  return key;
}

async function askForCode(baseUrl: string, challenge: string): Promise<string> {
  const query = new URLSearchParams({
    code_challenge: challenge,
    code_challenge_method: METHOD,
    key_label: "Foyer",
  });
  const dialogue = new Dialogue();
  dialogue.tell(`Open this link on any computer, and sign in:\n\n${new URL(`/auth?${query}`, baseUrl)}\n`);
  return tidy(await dialogue.secret("The code that the page shows").finally(() => dialogue.close()));
}
