import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { ChannelError, type Network, type Scanned, type Scanner } from "../port.ts";
import { Client, DEFAULT_API } from "./client.ts";
import { Failure, unreadable } from "./failures.ts";
import { tokenWorks } from "./identity.ts";
import type { WechatSettings } from "./settings.ts";
import { someText } from "./updates.ts";

const MAX_CODES = 3;
/** A code expires after about two minutes. This ends the wait when the server never says so. */
const CODE_TIMEOUT_MS = 5 * 60_000;
const POLL_TIMEOUT_MS = 40_000;
const PAUSE_MS = 1000;

const codeSchema = z.object({ qrcode: z.string().min(1), qrcode_img_content: z.string().min(1) });
const progressSchema = z.object({
  status: z.string().catch("wait"),
  redirect_host: someText,
  bot_token: someText,
  baseurl: someText,
  ilink_user_id: someText,
});

type Progress = z.infer<typeof progressSchema>;

export async function scan(
  settings: Partial<WechatSettings>,
  network: Network,
  scanner: Scanner,
  signal: AbortSignal,
): Promise<Scanned> {
  const client = new Client(settings, network);
  // WeChat gives no new token for a bot whose token is offered, so an expired one must stay out.
  const offered = (await tokenWorks(client, signal)) ? [client.token] : [];

  for (let shown = 0; shown < MAX_CODES; shown++) {
    if (shown > 0) scanner.tell("That code is no longer valid. Here is a new one.");
    const answer = await client.callAnonymously(
      "get_bot_qrcode?bot_type=3",
      { local_token_list: offered },
      { signal },
    );
    const code = codeSchema.safeParse(answer).data;
    if (!code) throw unreadable();
    scanner.show(code.qrcode_img_content);

    const end = await follow(client, code.qrcode, scanner, signal);
    if (end?.status === "confirmed") return credentialsFrom(end, client);
    if (end?.status === "binded_redirect") return alreadyBound(offered[0], scanner);
  }
  throw new ChannelError("No code was confirmed on the phone. Run `foyer setup --scan wechat` again.");
}

/** Follows one code to its end, or gives nothing when it has none in time. */
async function follow(
  first: Client,
  qrcode: string,
  scanner: Scanner,
  signal: AbortSignal,
): Promise<Progress | undefined> {
  const giveUpAt = Date.now() + CODE_TIMEOUT_MS;
  let client = first;
  let digits: string | undefined;
  let before: string | undefined;

  while (Date.now() < giveUpAt) {
    const progress = await poll(client, digits ? { qrcode, verify_code: digits } : { qrcode }, signal);
    const { status } = progress;
    if (["confirmed", "binded_redirect", "expired", "verify_code_blocked"].includes(status)) return progress;

    if (status.includes("need_verifycode")) {
      if (digits) scanner.tell("Those digits were wrong.");
      digits = (await scanner.ask("Which digits does WeChat show on the phone?")).trim();
    } else if (status === before) {
      await sleep(PAUSE_MS, undefined, { signal }).catch(() => {});
    } else if (status === "scaned") {
      digits = undefined;
      scanner.tell("Scanned. Confirm it on the phone.");
    } else if (status === "scaned_but_redirect") {
      client = redirected(client, progress.redirect_host);
    }
    before = status;
  }
  return undefined;
}

async function poll(client: Client, query: Record<string, string>, signal: AbortSignal): Promise<Progress> {
  const path = `get_qrcode_status?${new URLSearchParams(query)}`;
  try {
    return progressSchema.parse(
      await client.callAnonymously(path, undefined, { signal, timeoutMs: POLL_TIMEOUT_MS }),
    );
  } catch (error) {
    if (error instanceof Failure && error.kind === "overdue") return { status: "wait" };
    throw error;
  }
}

function redirected(client: Client, host: string | undefined): Client {
  const url = client.hosts.trusted(`https://${host}`);
  return url ? new Client({ apiUrl: url.origin }, client.network) : client;
}

/** An account can belong to another of WeChat's servers, which then goes into the settings. */
function credentialsFrom(
  { bot_token: token, baseurl, ilink_user_id: userId }: Progress,
  { hosts }: Client,
): Scanned {
  if (!token) throw new ChannelError("WeChat confirmed the scan but gave no token. Try again.");
  const apiUrl = hosts.trusted(baseurl)?.href.replace(/\/+$/, "") ?? hosts.api;
  const isUsual = apiUrl === DEFAULT_API && hosts.api === DEFAULT_API;
  return { settings: isUsual ? { token } : { token, apiUrl }, userId };
}

function alreadyBound(token: string | undefined, scanner: Scanner): Scanned {
  if (!token)
    throw new ChannelError(
      "WeChat says that the bot is already bound, and gave no token. Remove the bot on the phone and scan again.",
    );
  scanner.tell("This account is already connected, so the token stays as it is.");
  return { settings: { token } };
}
