import type { FeatureDeps } from "../../feature.ts";
import { Installations } from "./installed.ts";
import { say } from "./phrases.ts";

/** Rolls back what a crash left half installed or half removed. Await it before anything runs. */
export async function recoverRecipes(deps: FeatureDeps): Promise<void> {
  const { repos, owners } = deps.context;
  const installations = new Installations(repos.store);
  for (const installation of installations.all().filter(({ state }) => state !== "installed")) {
    const { name } = installation;
    try {
      const { rollBack } = await import("./removal.ts");
      await rollBack(installation, installations, deps);
      owners.warn(
        say`Foyer stopped while it was installing or removing the recipe ${name}, so that is now removed.`,
      );
    } catch (error) {
      owners.reportFault(error, `taking back the recipe ${name}`);
    }
  }
}
