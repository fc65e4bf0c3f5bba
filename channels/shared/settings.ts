import { z } from "zod";

/**
 * The `apiUrl` setting. Another address also stands in for the platform's other hosts,
 * so the usual one counts as not set.
 */
export function apiUrlInPlaceOf(usual: string): z.ZodOptional<z.ZodType<string | undefined, string>> {
  const scheme = usual.startsWith("ws") ? "ws" : "http";
  return z
    .url({ protocol: new RegExp(`^${scheme}s?$`), error: `must start with ${scheme}:// or ${scheme}s://.` })
    .transform((url) => (url.replace(/\/+$/, "") === usual ? undefined : url))
    .optional();
}
