import { z } from "zod";
import { MINUTE_MS } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { sentences } from "../../../runtime/core/language/phrase.ts";
import type { Tool } from "../../../runtime/core/tools/tool.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { GatewayContext } from "../../context.ts";
import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { APP_CATALOGUE, effectsOf, installListed, listingNamed } from "./catalogue.ts";
import type { Frames } from "./frames.ts";
import { say } from "./phrases.ts";

export function openApps({ context, runtime }: FeatureDeps): OpenFeature {
  let frames: Promise<Frames> | undefined;
  const loadFrames = (): Promise<Frames> =>
    (frames ??= import("./frames.ts").then(({ Frames }) => new Frames(context)));
  return {
    tools: [installTool(context, runtime)],
    routes: async (deps) => (await import("./routes.ts")).appRoutes({ ...deps, frames: await loadFrames() }),
    endpoints: async () => [(await loadFrames()).endpoint],
  };
}

const TIMEOUT_MS = 3 * MINUTE_MS;

const input = z.object({ name: z.string().toLowerCase().max(40) });

/** It lives here since it writes to `foyer.yaml`. */
function installTool(context: GatewayContext, { apps, gate }: Runtime): Tool<z.infer<typeof input>> {
  const names = APP_CATALOGUE.map(({ name }) => name).join(", ");
  return {
    name: "app_install",
    description: `Install an app of Foyer's catalogue, which an owner approves: ${names}.`,
    keywords: "app install 安装应用",
    input,
    scope: "apps.install",
    readOnly: false,
    plan({ name }, { chat, turn }) {
      const listing = listingNamed(name);
      if (chat.external) throw new Refusal("There are no apps in a group with outsiders.");
      if (!listing) throw new Refusal(`name: must be one of ${names}.`);

      // The call is made again after a sign-in, and then finds it installed.
      const isThere = context.config.current.apps.some((app) => app.name === name);
      const warning = sentences(say`This adds ${listing.title} to foyer.yaml.`, effectsOf(listing));
      return {
        need: isThere ? { resource: name, free: true } : { resource: name, alwaysAsk: true, warning },
        timeoutMs: TIMEOUT_MS,
        async run(signal) {
          if (!isThere) installListed(listing, context.config.current.languageAt(chat.address), context);
          const asker = gate.askerOf(turn);
          const app = apps.library.find(name, asker);
          if (app) await apps.library.connect(app, asker, signal);
          return `${name} is installed. tool_search finds its tools.`;
        },
      };
    },
  };
}
