import { statSync } from "node:fs";
import { isIPv6 } from "node:net";
import { systemClock } from "../../../runtime/core/clock.ts";
import { matches } from "../../../runtime/core/permissions/patterns.ts";
import type { Rule } from "../../../runtime/core/permissions/rules.ts";
import { addressOf } from "../../address.ts";
import type { Config } from "../../config/config.ts";
import { isOnThisMachine } from "../../config/values.ts";
import { type Check, type CheckContext, warning } from "./check.ts";

/** Allowed for any resource, each lets text that the agent reads carry off what it has seen. */
const WAYS_OUT = ["shell.network", "web.fetch", "browser.read", "browser.act"];
const FOR_OTHERS = 0o077;

/** These are the owner's to choose, so none is a failure. */
export function risksCheck({ home, config }: CheckContext): Check {
  const { server, shell, browser, rules } = config;
  const host = isIPv6(server.host) ? `[${server.host}]` : server.host;
  return {
    name: "settings",
    run: () =>
      [
        process.getuid?.() === 0 &&
          "Foyer's home is root's, so actions and integrations run as root. Give it to an ordinary user, and run Foyer as them.",
        (statSync(home.root).mode & FOR_OTHERS) !== 0 &&
          `Other users of this machine can get into ${home.root}, which holds every chat. Run \`chmod 700\` on it.`,
        !isOnThisMachine(`http://${host}`) &&
          `server.host is ${server.host}, so tokens can cross the network unencrypted. Set it to 127.0.0.1, and use server.tls or a reverse proxy.`,
        !shell.sandbox &&
          "shell.sandbox is off, so an approved command can read every secret. Install bubblewrap, and turn it on.",
        !browser.sandbox &&
          "browser.sandbox is off, so a page that breaks Chromium reaches this machine. Turn it on.",
        ...unboundedChannels(config),
        ...rules.map(ruleRisk),
      ]
        .filter((risk) => risk !== false)
        .map(warning),
  };
}

function unboundedChannels({ channels, roster, budgets }: Config): string[] {
  if ((budgets.total?.tokensPerDay ?? budgets.total?.usdPerDay) !== undefined) return [];
  return channels
    .filter(({ id }) => roster.isOpenTo(addressOf(id, "")))
    .map(
      ({ id }) =>
        `channels.${id}.members lets everyone in, and nothing bounds what they spend together. List the members, or set budgets.total.`,
    );
}

function ruleRisk({ effect, scope, resource, until = Number.POSITIVE_INFINITY }: Rule): string | false {
  const isWide = effect === "allow" && resource === "*" && until > systemClock.now();
  return (
    isWide &&
    WAYS_OUT.some((way) => matches(scope, way)) &&
    `The rule \`allow: ${scope}\` lets a planted instruction send what a chat has seen to any host, unasked. Narrow it to some hosts, or take it out.`
  );
}
