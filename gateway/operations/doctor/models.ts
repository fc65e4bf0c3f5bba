import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DRIVERS } from "../../../runtime/core/agents/cli/drivers.ts";
import { Installation } from "../../../runtime/core/agents/cli/installation.ts";
import { listModels } from "../../../runtime/core/agents/models/discovery.ts";
import type { CliSettings } from "../../../runtime/core/agents/settings.ts";
import { systemClock } from "../../../runtime/core/clock.ts";
import { ConfigDraft } from "../../features/setup/draft.ts";
import { checkModel } from "../../features/setup/model-check.ts";
import { VERSION } from "../../version.ts";
import { type Check, type CheckContext, warning } from "./check.ts";
import type { ServerDates } from "./clock.ts";

/** A model has a deadline of its own, since a conversation takes longer than the other checks. */
export function modelChecks({ configFile, config }: CheckContext, deadline: AbortSignal): Check[] {
  return config.models.map(({ id }) => ({
    name: `model ${id}`,
    deadline,
    run: async () => (await checkModel(new ConfigDraft(configFile), id, deadline)).warnings.map(warning),
  }));
}

/** Any answer to a request for the list of models tells the time, and comes sooner than a model's. */
export function askProvidersTheTime(
  { config, signal }: CheckContext,
  dates: ServerDates,
): Promise<unknown>[] {
  return config.models.map(async (model) => {
    const { fetch } = await dates.network(`the provider of "${model.id}"`, model.proxy);
    return listModels(model, fetch, signal);
  });
}

// The programs that Foyer starts.

export function agentChecks(subject: CheckContext): Check[] {
  return subject.config.clis.map((settings) => agentCheck(settings, subject));
}

function agentCheck(settings: CliSettings, { home, environment, signal }: CheckContext): Check {
  let scratch: string | undefined;
  let installation: Installation | undefined;
  return {
    name: `agent ${settings.name}`,
    async run() {
      const driver = await DRIVERS[settings.name]();
      signal.throwIfAborted();
      // A CLI makes folders where it runs, so it is let into the real home only for a sign-in that may lie there.
      const maybeSignedIn = settings.model.isSignIn && existsSync(join(home.root, "agents", settings.name));
      scratch = maybeSignedIn ? undefined : mkdtempSync(join(tmpdir(), "foyer-doctor-"));
      const deps = {
        home: scratch ?? home.root,
        path: environment.PATH ?? "",
        version: VERSION,
        clock: systemClock,
      };
      installation = new Installation(settings, driver, deps);
      await installation.check(settings.model);
      return [];
    },
    async close() {
      await installation?.close();
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    },
  };
}
