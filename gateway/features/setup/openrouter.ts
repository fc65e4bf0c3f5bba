/** OpenRouter's sign-in, in its form without a return address: the page shows a code, which suits a server best. */

import { createHash, randomBytes } from "node:crypto";
import { z } from "zod";
import { networkFault, openNetwork } from "../../../channels/network.ts";
import { PRESETS } from "../../../runtime/core/agents/models/presets.ts";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { Config } from "../../config/config.ts";
import { proxyFor, tidy } from "../../config/values.ts";
import { say } from "./phrases.ts";

export const SIGN_IN_PRESET = "openrouter";

const TIMEOUT_MS = 30 * SECOND_MS;
const METHOD = "S256";
const grant = z.object({ key: z.string().min(1) });

export class OpenRouterSignIn {
  private readonly verifier = randomBytes(32).toString("base64url");
  private granted: { code: string; key: Promise<string> } | undefined;

  constructor(readonly baseUrl: string = PRESETS[SIGN_IN_PRESET]?.baseUrl ?? "") {}

  get link(): string {
    const query = new URLSearchParams({
      code_challenge: createHash("sha256").update(this.verifier).digest("base64url"),
      code_challenge_method: METHOD,
      key_label: "Foyer",
    });
    return new URL(`/auth?${query}`, this.baseUrl).href;
  }

  /** A code works once and its key is shown nowhere, so the key is kept for another try with the same code. */
  async keyFor(typed: string, config: Config): Promise<string> {
    const code = tidy(typed);
    // Listing the models and saving one can ask at the same moment.
    if (this.granted?.code !== code) this.granted = { code, key: this.redeem(code, config) };
    return this.granted.key.catch((error: unknown) => {
      if (this.granted?.code === code) this.granted = undefined;
      throw error;
    });
  }

  private async redeem(code: string, { web }: Config): Promise<string> {
    const { fetch } = await openNetwork(proxyFor(undefined, web.proxy, this.baseUrl));
    const response = await fetch(`${this.baseUrl.replace(/\/+$/, "")}/auth/keys`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ code, code_verifier: this.verifier, code_challenge_method: METHOD }),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: unknown) => {
      throw new Refusal(say`OpenRouter cannot be reached (${networkFault(error).reason}).`);
    });
    const key = grant.safeParse(await response.json().catch(() => undefined)).data?.key;
    if (!response.ok || !key)
      throw new Refusal(
        say`OpenRouter did not take the code (HTTP ${response.status}). A code works once, for ten minutes. Sign in again.`,
      );
    return key;
  }
}
