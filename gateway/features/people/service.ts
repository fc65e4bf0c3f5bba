import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { claimCommand } from "./admission-commands.ts";
import { linkCommand } from "./link-command.ts";
import { Linking } from "./linking.ts";

export function openPeople({ basics, runtime, admission, revocations }: FeatureDeps): OpenFeature {
  const linking = new Linking(basics, runtime.workspaces, admission, revocations);
  return {
    commands: [linkCommand(basics, linking), claimCommand(basics, admission)],
    recover: () => linking.moveFolders(),
    routes: async (parts) => (await import("./routes.ts")).peopleRoutes({ ...parts, linking }),
  };
}
