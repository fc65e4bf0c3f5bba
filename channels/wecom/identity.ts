import { createHash, randomUUID } from "node:crypto";
import { z } from "zod";
import { ChannelError, type Identity, type Network } from "../port.ts";
import { withDeadline } from "../shared/requests.ts";
import type { WecomSettings } from "./settings.ts";
import { Socket } from "./socket.ts";

const API_ORIGIN = "https://qyapi.weixin.qq.com";
const SIGNATURE_PATH = "/cgi-bin/aibot/cli/get_mcp_config";
const SIGNATURE_TIMEOUT_MS = 4000;

const acceptedSchema = z.object({ errcode: z.literal(0) });

/** WeCom never tells a bot its name. */
export function identityOf({ botId, botName }: WecomSettings): Identity {
  return { id: botId, name: botName ? `@${botName}` : botId, warnings: [] };
}

/** A subscription that succeeds throws a running gateway off its connection, so it is the last resort. */
export async function checkCredentials(
  settings: WecomSettings,
  network: Network,
  signal: AbortSignal,
): Promise<Identity> {
  const isAccepted = await acceptsSignature(settings, network, signal).catch(() => false);
  if (!isAccepted) await subscribeBriefly(settings, network, signal);
  return identityOf(settings);
}

/** WeCom's own command-line tool checks credentials this way. It is undocumented, so only a yes counts. */
async function acceptsSignature(
  { botId, secret, apiUrl }: WecomSettings,
  network: Network,
  signal: AbortSignal,
): Promise<boolean> {
  const time = Math.floor(Date.now() / 1000);
  const nonce = randomUUID();
  const signature = createHash("sha256").update(`${secret}${botId}${time}${nonce}`).digest("hex");
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ bot_id: botId, time, nonce, signature, bind_source: 1, cli_version: "Foyer" }),
    redirect: "manual",
  } as const;
  const url = new URL(SIGNATURE_PATH, apiUrl?.replace(/^ws/i, "http") ?? API_ORIGIN);
  const answer = await withDeadline(SIGNATURE_TIMEOUT_MS, signal, async (signal) =>
    (await network.fetch(url, { ...request, signal })).json(),
  );
  return acceptedSchema.safeParse(answer).success;
}

async function subscribeBriefly(
  settings: WecomSettings,
  network: Network,
  signal: AbortSignal,
): Promise<void> {
  const socket = new Socket(settings, network);
  const failure = await socket.hold({ subscribed: () => socket.close(), frame: () => {} }, signal);
  if (failure) throw failure;
  if (signal.aborted) throw new ChannelError("WeCom did not answer in time.");
}
