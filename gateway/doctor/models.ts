import { listModels } from "../../runtime/core/agents/models/discovery.ts";
import { Draft } from "../setup/draft.ts";
import { checkModel } from "../setup/model-check.ts";
import { type Check, type Patient, warning } from "./check.ts";
import type { Dates } from "./clock.ts";

/** A model has a deadline of its own, since a conversation takes longer than the other checks. */
export function modelChecks({ home, environment, config }: Patient, deadline: AbortSignal): Check[] {
  return config.models.map(({ id }) => ({
    name: `model ${id}`,
    deadline,
    run: async () => (await checkModel(new Draft(home, environment), id, deadline)).warnings.map(warning),
  }));
}

/** Any answer to a request for the list of models tells the time, and comes sooner than a model's. */
export function askProvidersTheTime({ config, signal }: Patient, dates: Dates): Promise<unknown>[] {
  return config.models.map(async (model) => {
    const { fetch } = await dates.network(`the provider of "${model.id}"`, model.proxy);
    return listModels(model, fetch, signal);
  });
}
