import { existsSync } from "node:fs";
import { z } from "zod";
import { expandTilde } from "./home.ts";
import { listOf } from "./values.ts";

/** The headers, variables and query parameters that carry a credential, as services name them. */
export const CREDENTIAL_NAME =
  /auth|key|token|secret|password|passwd|cookie|(^|[_-])(pass|pwd|pat)$|^ak$|-[tu]at$/i;

/** The names under `env` or `headers` whose values are no secrets. */
export const plainNames = listOf(z.string()).optional();

/** Their values are everyday words, such as `production`, which people's answers would lose. */
const STANDARD_NAME = /^(accept(-\w+)?|content-type|user-agent|node_env|tz|lang|lc_\w+|(\w+_)?log_level)$/i;

/** With no password, no query, and no part of its path that is long enough to be a token. */
const OPEN_ADDRESS = /^https?:\/\/[^\s/@?#]+(\/[\w.~-]{0,15})*$/;

/** Every value under `env` or `headers` is a secret, unless `plain` names it. */
export function isPlain(name: string, plain: readonly string[] = []): boolean {
  return plain.some((listed) => listed.toLowerCase() === name.toLowerCase());
}

/** The secrets to hide in any text. That leaves out what an answer has to be able to say, such as a folder's path. */
export function credentialsAmong(
  values: Readonly<Record<string, string>>,
  plain?: readonly string[],
): string[] {
  return Object.entries(values)
    .filter(([name, value]) => value && !isPlain(name, plain) && !isHarmless(name, value))
    .map(([, value]) => value.replace(/^(Bearer|Basic|Token) +/i, ""));
}

function isHarmless(name: string, value: string): boolean {
  if (value.split(":").map(expandTilde).every(isPath)) return true;
  return !CREDENTIAL_NAME.test(name) && (STANDARD_NAME.test(name) || OPEN_ADDRESS.test(value));
}

/** A key in base64 can begin with a slash too, but not with a folder that exists. */
function isPath(text: string): boolean {
  const [top] = /^\/[^/]+/.exec(text) ?? [];
  return top !== undefined && existsSync(top);
}

export function proxyPassword(proxy: string | undefined): string | undefined {
  return proxy && URL.canParse(proxy) ? new URL(proxy).password : undefined;
}
