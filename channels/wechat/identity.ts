import { createHash } from "node:crypto";
import type { Identity, Network } from "../port.ts";
import { Client } from "./client.ts";
import { Failure } from "./failures.ts";
import type { WechatSettings } from "./settings.ts";

/** No call describes the bot, but a token starts with its id. Any other token is known by its hash. */
export function botIdOf(token: string): string {
  return (
    /^([\w-]+@im\.bot):/.exec(token)?.[1] ?? createHash("sha256").update(token).digest("hex").slice(0, 12)
  );
}

export function identityOf(token: string): Identity {
  const id = botIdOf(token);
  return { id, name: id, warnings: [] };
}

export async function checkToken(
  settings: WechatSettings,
  network: Network,
  signal: AbortSignal,
): Promise<Identity> {
  await greet(new Client(settings, network), signal);
  return identityOf(settings.token);
}

/** Announces a client. It is the one call that needs the token and no chat, and takes no message. */
async function greet(client: Client, signal?: AbortSignal): Promise<void> {
  await client.call("msg/notifystart", {}, { signal });
}

export function tokenWorks(client: Client, signal?: AbortSignal): Promise<boolean> {
  return greet(client, signal).then(
    () => true,
    () => false,
  );
}

/** Whether the greeting was taken. Polls work without it, so only silence and an expired token reject. */
export async function tryGreeting(client: Client, signal?: AbortSignal): Promise<boolean> {
  try {
    await greet(client, signal);
    return true;
  } catch (error) {
    if (error instanceof Failure && error.kind === "answered") return false;
    throw error;
  }
}
