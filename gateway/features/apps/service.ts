import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import type { Frames } from "./frames.ts";
import { installTool } from "./install-tool.ts";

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
