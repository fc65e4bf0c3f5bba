import { createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { hashOfSecret } from "../../../runtime/core/people/tokens.ts";
import type { TriggerConfig } from "./config.ts";

/** All that can be told before the body is read. */
export function mayBeGenuine({ proof, secret }: TriggerConfig, headers: IncomingHttpHeaders): boolean {
  if (proof === "github") return /^sha256=[\da-f]{64}$/.test(String(headers["x-hub-signature-256"]));
  return isSame(/^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1] ?? "", secret);
}

export function isGenuine(trigger: TriggerConfig, headers: IncomingHttpHeaders, body: Buffer): boolean {
  if (trigger.proof === "bearer") return mayBeGenuine(trigger, headers);
  const signature = `sha256=${createHmac("sha256", trigger.secret).update(body).digest("hex")}`;
  return isSame(String(headers["x-hub-signature-256"]), signature);
}

function isSame(sent: string, expected: string): boolean {
  return timingSafeEqual(hashOfSecret(sent), hashOfSecret(expected));
}
