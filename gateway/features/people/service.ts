import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { claimCommand } from "./admission-commands.ts";
import { Linking, linkCommand } from "./linking.ts";
import { localeCommands } from "./locale.ts";

export function openPeople({ context, runtime, admission, revocations }: FeatureDeps): OpenFeature {
  const linking = new Linking(context, runtime.workspaces, admission, revocations);
  return {
    commands: [...localeCommands(context), linkCommand(context, linking), claimCommand(context, admission)],
    recover: () => linking.moveFolders(),
    routes: async (deps) => (await import("./routes.ts")).peopleRoutes({ ...deps, linking }),
  };
}
