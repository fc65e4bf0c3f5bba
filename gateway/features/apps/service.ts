import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import type { Frames } from "./frames.ts";
import { installTool } from "./install-tool.ts";

export function openApps({ basics, runtime }: FeatureDeps): OpenFeature {
  let frames: Promise<Frames> | undefined;
  const loadFrames = (): Promise<Frames> =>
    (frames ??= import("./frames.ts").then(({ Frames }) => new Frames(basics)));
  return {
    tools: [installTool(basics, runtime)],
    routes: async (parts) =>
      (await import("./routes.ts")).appRoutes({ ...parts, frames: await loadFrames() }),
    endpoints: async () => [(await loadFrames()).entrance],
  };
}
