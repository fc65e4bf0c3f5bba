import type { FeatureDeps, OpenFeature } from "../feature.ts";
import { identifier } from "./caller.ts";
import { CallerTurns } from "./caller-turns.ts";
import { type App, buildApp } from "./server.ts";

/** Loads every feature's routes and endpoints, and serves them. */
export async function openApp(
  deps: FeatureDeps,
  features: readonly OpenFeature[],
  homeToken: string,
): Promise<App> {
  const { basics, connections, runtime, commands, keeper } = deps;
  const identify = identifier(homeToken, basics, runtime.gate);
  const parts = {
    ...deps,
    identify,
    callerTurns: new CallerTurns(basics, connections.local, commands, keeper),
  };
  const routes = await Promise.all(features.map((feature) => feature.routes?.(parts) ?? []));
  const entrances = await Promise.all(features.map((feature) => feature.endpoints?.(parts) ?? []));
  return buildApp({
    basics,
    identify,
    redact: runtime.redact,
    routes: routes.flat(),
    entrances: entrances.flat(),
  });
}
