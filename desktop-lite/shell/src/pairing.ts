import { type ClientOptions, FoyerError, signIn } from "../../client/client.ts";
import type { Words } from "./words.ts";

export interface Pairing {
  readonly url: string;
  readonly token: string;
}

export interface PairingForm {
  readonly address: string;
  readonly code: string;
}

export type Problems = Partial<PairingForm>;

/** Loopback, which is also where an SSH forward ends, and Tailscale's addresses and names. */
const ENCRYPTED_ANYWAY =
  /^(localhost|127(\.\d+){3}|\[::1\]|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])(\.\d+){2}|.+\.ts\.net)$/;

/** The address may be a whole sign-in link, which brings its code along. */
export async function pair(
  { address, code }: PairingForm,
  device: string,
  options: Omit<ClientOptions, "url" | "token">,
  words: Words,
): Promise<Pairing | { problems: Problems }> {
  const parsed = readAddress(address.trim());
  if (!parsed) return { problems: { address: words.notAnAddress } };
  if (parsed.protocol === "http:" && !ENCRYPTED_ANYWAY.test(parsed.hostname))
    return { problems: { address: words.notEncrypted } };

  const url = parsed.origin + parsed.pathname.replace(/\/+$/, "");
  const linkCode = /^#\/sign-in\/(.+)/.exec(parsed.hash)?.[1] ?? "";
  try {
    return { url, token: await signIn({ ...options, url }, { code: code.trim() || linkCode, device }) };
  } catch (error) {
    if (!(error instanceof FoyerError)) return { problems: { address: words.unreachable } };
    return { problems: error.fields.code ? { code: error.fields.code } : { address: error.message } };
  }
}

function readAddress(typed: string): URL | undefined {
  const scheme = /^(localhost|127\.|\[::1\]|100\.)/i.test(typed) ? "http://" : "https://";
  const whole = typed.includes("://") ? typed : scheme + typed;
  return /^https?:/i.test(whole) && URL.canParse(whole) ? new URL(whole) : undefined;
}
