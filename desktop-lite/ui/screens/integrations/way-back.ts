/** Where the browser is sent at the end of a sign-in. */
import { GATEWAY_URL, shell } from "../../app/session.ts";
import type { Integration } from "./integration.tsx";

export interface WayBack {
  /** Without it, the gateway's usual one. */
  readonly redirectUri?: string;
  /** Nothing listens there, so the person has to bring the address back. */
  readonly needsPaste: boolean;
}

/** On the gateway's own computer, or through an SSH forward. */
const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\]):\d+$/;

export async function wayBack({ returns_to }: Integration): Promise<WayBack> {
  if (returns_to === "public") return { needsPaste: false };
  // The app's port may be taken.
  const caught = await shell?.catchRedirect().catch(() => undefined);
  if (caught) return { redirectUri: caught, needsPaste: false };
  if (returns_to === "any" && !shell && LOOPBACK.test(GATEWAY_URL))
    return { redirectUri: `${GATEWAY_URL}/auth/callback`, needsPaste: false };
  return { needsPaste: true };
}
