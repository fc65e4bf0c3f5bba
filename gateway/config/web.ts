import { z } from "zod";
import { SEARCH_PROVIDERS, type WebSettings } from "../../runtime/capabilities/settings.ts";
import { listOf, oneOf, proxyFor, section, webAddress } from "./values.ts";

const host = z.string().transform((typed, context) => {
  const address = `http://${typed.replace(/^https?:\/\//i, "")}`;
  if (URL.canParse(address) && !typed.includes("*")) return new URL(address).hostname.replace(/\.$/, "");
  context.addIssue("must be one host's name or address, such as wiki.lan.");
  return z.NEVER;
});

const search = section({
  provider: oneOf(SEARCH_PROVIDERS),
  url: webAddress.optional(),
  apiKey: z.string().optional(),
}).check((context) => {
  const { provider, url, apiKey } = context.value;
  const missing =
    provider === "searxng" && !url ? "url" : provider === "brave" && !apiKey ? "apiKey" : undefined;
  if (missing)
    context.issues.push({
      code: "custom",
      input: provider,
      path: [missing],
      message: `is missing, and ${provider} needs it.`,
    });
});

export const webSchema = section({ privateHosts: listOf(host).default([]), search: search.optional() });

export function resolveWeb(
  { privateHosts, search }: z.infer<typeof webSchema>,
  commonProxy: string | undefined,
): WebSettings {
  return {
    privateHosts,
    proxy: proxyFor(undefined, commonProxy),
    search: search && {
      provider: search.provider,
      url: search.url,
      apiKey: search.apiKey,
      proxy: proxyFor(undefined, commonProxy, search.url),
    },
  };
}
