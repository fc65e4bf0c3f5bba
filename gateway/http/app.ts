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
  const { context, connections, runtime, commands, recorder } = deps;
  const identify = identifier(homeToken, context, runtime.gate);
  const parts = {
    ...deps,
    identify,
    callerTurns: new CallerTurns(context, connections.local, commands, recorder),
  };
  const routes = await Promise.all(features.map((feature) => feature.routes?.(parts) ?? []));
  const endpoints = await Promise.all(features.map((feature) => feature.endpoints?.(parts) ?? []));
  return buildApp({
    context,
    identify,
    redact: runtime.redact,
    routes: routes.flat(),
    endpoints: endpoints.flat(),
  });
}
