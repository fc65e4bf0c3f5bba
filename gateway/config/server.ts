import { isIP } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { listOf, section, webAddress, wholeNumber } from "./values.ts";

const publicUrl = webAddress
  .refine((url) => /^(https:\/\/[^/?#@]+|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?)(\/[^?#]*)?$/i.test(url), {
    error: "must be an https address without a query, since services send a sign-in back to no other.",
  })
  .transform((url) => url.replace(/\/+$/, ""));

const host = z.string().toLowerCase();
const port = wholeNumber(0, 65_535);

const hostName = host.regex(/^[a-z\d_]([a-z\d_.-]{0,251}[a-z\d])?$/, {
  error: "must be a name such as nas.home.arpa, without https:// or a port.",
});

const network = z.string().refine(isNetwork, {
  error: "must be an IP address, or a network such as 172.16.0.0/12.",
});

export const serverSchema = section({
  host: host.default("127.0.0.1"),
  port: port.default(8080),
  publicUrl: publicUrl.optional(),
  allowedHosts: listOf(hostName).default([]),
  trustedProxies: listOf(network).default([]),
  tls: section({
    cert: z.string(),
    key: z.string(),
    host: host.default("0.0.0.0"),
    port: port.default(8443),
  }).optional(),
});

export type ServerConfig = z.infer<typeof serverSchema>;

const READ_AT_START = ["host", "port", "tls", "trustedProxies"] as const;

export function needsRestart(current: ServerConfig, previous: ServerConfig): boolean {
  return READ_AT_START.some((key) => !isDeepStrictEqual(current[key], previous[key]));
}

function isNetwork(typed: string): boolean {
  const [, address = "", bits] = /^([^/]+)(?:\/([1-9]\d{0,2}))?$/.exec(typed) ?? [];
  const version = isIP(address);
  return version !== 0 && Number(bits ?? 0) <= (version === 4 ? 32 : 128);
}
