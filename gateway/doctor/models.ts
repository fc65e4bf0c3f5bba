import { listModels } from "../../runtime/core/agents/models/discovery.ts";
import { Draft } from "../setup/draft.ts";
import { checkModel } from "../setup/model-check.ts";
import { type Check, type Patient, warning } from "./check.ts";
import type { Dates } from "./clock.ts";

/** A model has a deadline of its own, since a conversation takes longer than the other checks. */
export function modelChecks(
  { home, environment, config }: Patient,
  dates: Dates,
  deadline: AbortSignal,
): Check[] {
  return config.models.map((model) => ({
    name: `model ${model.id}`,
    deadline,
    async run() {
      // Any answer to this tells the time.
      const { fetch } = await dates.network(`the provider of "${model.id}"`, model.proxy);
      await listModels(model, fetch, deadline).catch(() => []);
      const { warnings } = await checkModel(new Draft(home, environment), model.id, deadline);
      return warnings.map(warning);
    },
  }));
}
