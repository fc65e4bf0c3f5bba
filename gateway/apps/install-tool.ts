import { z } from "zod";
import { Refusal } from "../../runtime/core/errors.ts";
import { say, sentences } from "../../runtime/core/language/phrase.ts";
import type { Tool } from "../../runtime/core/tools/tool.ts";
import type { Basics } from "../basics.ts";
import { APP_CATALOGUE, effectsOf, installListed, listingNamed } from "./catalogue.ts";

const input = z.object({ name: z.string().toLowerCase().max(40) });

/** It lives here since it writes to `foyer.yaml`. */
export function installTool(basics: Basics): Tool<z.infer<typeof input>> {
  const names = APP_CATALOGUE.map(({ name }) => name).join(", ");
  return {
    name: "app_install",
    description: `Install an app of Foyer's catalogue, which an owner approves: ${names}.`,
    input,
    scope: "apps.install",
    readOnly: false,
    plan({ name }, { chat }) {
      const listing = listingNamed(name);
      if (chat.external) throw new Refusal("There are no apps in a group with outsiders.");
      if (!listing) throw new Refusal(`name: must be one of ${names}.`);
      if (basics.config.current.apps.some((app) => app.name === name))
        throw new Refusal(`${name} is installed already. tool_search finds its tools.`);

      const warning = sentences(say`This adds ${listing.title} to foyer.yaml.`, effectsOf(listing));
      return {
        need: { resource: name, alwaysAsk: true, warning },
        async run() {
          installListed(listing, basics.config.current.languageAt(chat.address), basics);
          return `${name} is installed. tool_search finds its tools.`;
        },
      };
    },
  };
}
