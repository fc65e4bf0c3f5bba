import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { claimCommand } from "./admission-commands.ts";
import { linkCommand } from "./link-command.ts";
import { Linking } from "./linking.ts";

export function openPeople({ context, runtime, admission, revocations }: FeatureDeps): OpenFeature {
  const linking = new Linking(context, runtime.workspaces, admission, revocations);
  return {
    commands: [linkCommand(context, linking), claimCommand(context, admission)],
    recover: () => linking.moveFolders(),
    routes: async (deps) => (await import("./routes.ts")).peopleRoutes({ ...deps, linking }),
  };
}
