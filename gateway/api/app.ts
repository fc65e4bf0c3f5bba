import { Frames } from "../apps/frames.ts";
import type { Commands } from "../commands/commands.ts";
import { companionPage } from "../companion/page.ts";
import { signInEntrance } from "../companion/sign-in.ts";
import type { Environment, Home } from "../config/home.ts";
import { Importer } from "../history/importer.ts";
import { hookEntrance } from "../hooks/entrance.ts";
import type { Keeper } from "../ingress/keeper.ts";
import { signInReturns } from "../integrations/returns.ts";
import { mcpEntrance } from "../mcp/entrance.ts";
import { type Health, healthEntrance } from "../monitoring/health.ts";
import { metricsEntrance } from "../monitoring/metrics.ts";
import type { WorkMetrics } from "../monitoring/metrics-work.ts";
import { Recipes } from "../recipes/recipes.ts";
import { identifier } from "./http/caller.ts";
import type { ApiParts } from "./http/route.ts";
import { type App, buildApp } from "./http/server.ts";
import { apiRoutes } from "./routes.ts";
import { CallerTurns } from "./shared/caller-turns.ts";

export interface AppParts extends Omit<ApiParts, "callerTurns" | "importer" | "frames" | "recipes"> {
  readonly commands: Commands;
  readonly keeper: Keeper;
  readonly health: Health;
  readonly metrics: WorkMetrics;
  readonly homeToken: string;
  readonly home: Home;
  readonly environment: Environment;
  /** Where git is looked for. */
  readonly path: string;
}

/** Everything that is served over HTTP. */
export function openApp(parts: AppParts): Promise<App> {
  const { basics, connections, connecting, runtime, commands, keeper, health, metrics, homeToken } = parts;
  const recipes = new Recipes(parts, parts.path);
  const callerTurns = new CallerTurns(basics, connections.local, commands, keeper);
  const importer = new Importer(basics, connections, commands, keeper);
  const identify = identifier(homeToken, basics, runtime.gate);
  const frames = new Frames(basics);
  return buildApp({
    basics,
    identify,
    redact: runtime.redact,
    routes: apiRoutes({ ...parts, callerTurns, importer, frames, recipes }),
    entrances: [
      healthEntrance(health),
      metricsEntrance(identify, basics, metrics),
      companionPage(basics),
      frames.entrance,
      signInEntrance(basics),
      hookEntrance(basics, runtime.scheduling),
      signInReturns(basics, connecting, runtime.redact),
      mcpEntrance(identify, { basics, tools: runtime.tools, callerTurns }),
    ],
  });
}
