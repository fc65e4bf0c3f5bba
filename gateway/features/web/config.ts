import { z } from "zod";
import { SEARCH_PROVIDERS, type WebSettings } from "../../../runtime/capabilities/web/settings.ts";
import { configSection } from "../../config/config.ts";
import { listOf, oneOf, proxyFor, proxyPassword, section, webAddress } from "../../config/values.ts";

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

const webSchema = section({ privateHosts: listOf(host).default([]), search: search.optional() });

function resolveWeb(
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

export const webSection = configSection({
  key: "web",
  schema: webSchema.prefault({}),
  resolve: (written, { proxy }) => resolveWeb(written, proxy),
  secrets: ({ search, proxy }) => [search?.apiKey, proxyPassword(proxy)],
});
