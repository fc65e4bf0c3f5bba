import type { DiscordSettings } from "./settings.ts";

const HOMES = {
  gateway: { origin: "wss://gateway.discord.gg", hosts: /(^|\.)discord\.gg$/ },
  files: { origin: "https://cdn.discordapp.com", hosts: /^(cdn\.discordapp\.com|media\.discordapp\.net)$/ },
};

/** Takes an address from an answer only on Discord's hosts, or that of `apiUrl`. Of any other, just the path. */
export function trustedUrl(named: string, purpose: keyof typeof HOMES, { apiUrl }: DiscordSettings): URL {
  const { origin, hosts } = HOMES[purpose];
  const home = new URL(apiUrl ? new URL(apiUrl).origin : origin);
  if (purpose === "gateway") home.protocol = home.protocol.replace("http", "ws");
  if (!URL.canParse(named)) return home;

  const url = new URL(named);
  const isKnownHost = apiUrl ? url.hostname === home.hostname : hosts.test(url.hostname);
  if (isKnownHost && url.protocol === home.protocol) home.host = url.host;
  home.pathname = url.pathname;
  home.search = url.search;
  return home;
}
