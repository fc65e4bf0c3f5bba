import { z } from "zod";
import { rootOf } from "../../runtime/core/agents/models/providers.ts";
import type { ModelSettings } from "../../runtime/core/agents/models/settings.ts";
import type { Check, Patient } from "./check.ts";
import type { Dates } from "./clock.ts";

const listing = z.object({ data: z.array(z.object({ id: z.string() })) });

export function modelChecks({ home, environment, config, signal }: Patient, dates: Dates): Check[] {
  return config.models.map((model) => ({
    name: `model ${model.id}`,
    async run() {
      const { fetch } = await dates.network(`the provider of "${model.id}"`, model.proxy);
      if (await isListed(model, fetch, signal).catch(() => false)) return [];
      // Listings leave out aliases, and some keys may not read them. A request that fails costs nothing either.
      const [{ checkModel }, { Draft }] = await Promise.all([
        import("../setup/checks.ts"),
        import("../setup/draft.ts"),
      ]);
      await checkModel(new Draft(home, environment), model.id, signal);
      return [];
    },
  }));
}

/** Whether the provider's list of models vouches for both the model and the key. */
async function isListed(
  model: ModelSettings,
  fetch: typeof globalThis.fetch,
  signal: AbortSignal,
): Promise<boolean> {
  const isAnthropic = model.api === "anthropic";
  const url = isAnthropic
    ? `${rootOf(model).replace(/\/v1$/, "")}/v1/models?limit=1000`
    : `${rootOf(model)}/models`;
  function list(key: string | undefined): Promise<Response> {
    const headers = new Headers(isAnthropic ? { "anthropic-version": "2023-06-01" } : {});
    if (key) headers.set(isAnthropic ? "x-api-key" : "authorization", isAnthropic ? key : `Bearer ${key}`);
    return fetch(url, { headers, signal, redirect: "error" });
  }

  // A list that anyone may read says nothing of the key.
  const [keyed, keyless] = await Promise.all([
    list(model.apiKey),
    model.apiKey ? list(undefined) : undefined,
  ]);
  await keyless?.body?.cancel();
  if (keyless?.ok) return false;
  // Gemini and Ollama spell a name out in these ways.
  const names = [model.model, `models/${model.model}`, `${model.model}:latest`];
  return listing.parse(await keyed.json()).data.some(({ id }) => names.includes(id));
}
