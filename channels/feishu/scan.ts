import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ChannelError, type Network, type Scanned, type Scanner } from "../port.ts";
import { parseJson } from "../shared/json.ts";
import { permanentError } from "../shared/requests.ts";
import { Http } from "./http.ts";
import { type FeishuSettings, originOf } from "./settings.ts";

const MAX_CODES = 3;
const SLOW_DOWN_MS = 5000;
const BEGIN = {
  action: "begin",
  archetype: "PersonalAgent",
  auth_method: "client_secret",
  request_user_info: "open_id",
};

const codeSchema = z.object({
  verification_uri_complete: z.url(),
  device_code: z.string(),
  interval: z.number().positive().catch(5),
  expires_in: z.number().positive().catch(600),
});
const pollSchema = z.object({
  error: z.string().optional(),
  client_id: z.string().optional(),
  client_secret: z.string().optional(),
  user_info: z.object({ open_id: z.string().optional(), tenant_brand: z.string().optional() }).nullish(),
});

type Domain = FeishuSettings["domain"];
type Ask = (domain: Domain, form: Record<string, string>) => Promise<unknown>;

/** Has Feishu make a new app for whoever scans. The SDK's own way to do that bypasses the proxy. */
export async function scan(
  settings: Partial<FeishuSettings>,
  network: Network,
  scanner: Scanner,
  signal: AbortSignal,
): Promise<Scanned> {
  const ask: Ask = (domain, form) => {
    const http = new Http(originOf("accounts", { ...settings, domain }), network);
    const request = { body: new URLSearchParams(form), signal };
    // Feishu says "not yet" with HTTP 400, so the status tells nothing.
    return http.exchange("/oauth/v1/app/registration", request, undefined, async (response) =>
      parseJson(await response.text()),
    );
  };

  for (let shown = 0; shown < MAX_CODES; shown++) {
    const code = codeSchema.safeParse(await ask(settings.domain, BEGIN)).data;
    if (!code) throw new ChannelError("Feishu gave no QR code. Enter an app's credentials instead.");
    scanner.show(code.verification_uri_complete);
    const scanned = await awaitScan(ask, code, settings.domain, signal);
    if (scanned) return scanned;
  }
  throw new ChannelError("Nobody scanned the QR code in time. Run `foyer setup` again.");
}

/** Gives nothing once the code has expired. A poll that fails is like one that says "not yet". */
async function awaitScan(
  ask: Ask,
  code: z.infer<typeof codeSchema>,
  firstDomain: Domain,
  signal: AbortSignal,
): Promise<Scanned | undefined> {
  const expiresAt = Date.now() + code.expires_in * 1000;
  let intervalMs = code.interval * 1000;
  let domain = firstDomain;

  while (Date.now() < expiresAt) {
    await sleep(intervalMs, undefined, { signal }).catch(() => {
      throw new ChannelError("The scan was cancelled.");
    });
    const answer = await ask(domain, { action: "poll", device_code: code.device_code }).catch(
      () => undefined,
    );
    const { error, client_id, client_secret, user_info } = pollSchema.safeParse(answer).data ?? {};

    if (user_info?.tenant_brand === "lark" && domain !== "lark") domain = "lark";
    else if (client_id && client_secret) {
      const settings = { appId: client_id, appSecret: client_secret, ...(domain && { domain }) };
      return { settings, userId: user_info?.open_id };
    } else if (error === "expired_token") return undefined;
    else if (error === "slow_down") intervalMs += SLOW_DOWN_MS;
    else if (error && error !== "authorization_pending") {
      throw permanentError(`Feishu made no app (${error}). Try again, or enter an app's credentials.`);
    }
  }
  return undefined;
}
