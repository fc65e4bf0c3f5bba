import { z } from "zod";
import { PRESETS } from "../../../../runtime/core/agents/models/presets.ts";
import { MODEL_APIS } from "../../../../runtime/core/agents/models/settings.ts";
import { reading } from "../../../../runtime/core/errors.ts";
import { webAddress } from "../../../config/values.ts";
import type { ApiDeps } from "../../../feature.ts";
import { BadFields } from "../../../http/failures.ts";
import { type Route, route } from "../../../http/route.ts";
import { ConfigDraft, type Values } from "../draft.ts";
import { OpenRouterSignIn } from "../openrouter.ts";
import { say } from "../phrases.ts";
import { blameSetting, checkAndSave, checkId, entry, remove, savedSchema, typed } from "./forms.ts";

import { presetId } from "./views.ts";

const modelInput = z.strictObject({
  ...entry,
  preset: presetId.optional(),
  base_url: typed.optional().describe("By default the preset's"),
  api: z.enum(MODEL_APIS).optional(),
  model: typed.min(1),
  api_key: typed.optional().describe("Without one the saved key stays, unless the address changes"),
  sign_in_code: typed.optional().describe("In place of a key, after `startModelSignIn`"),
  context_tokens: typed.optional().describe("Such as 128000 or 128k. Empty to have Foyer find it"),
});
const providerInput = modelInput.omit({ replace: true, model: true, context_tokens: true });
type ProviderInput = z.infer<typeof providerInput>;

const dollars = z.number().describe("In dollars for a million tokens");
const listedModel = z.object({
  id: z.string(),
  context_tokens: z.int().nullable(),
  price: z.object({ input: dollars, output: dollars }).nullable(),
});

export function modelSetupRoutes({ context: { config } }: ApiDeps): Route[] {
  /** The latest one. Starting another gives it up. */
  let signIn: OpenRouterSignIn | undefined;

  async function keyOf(
    { api_key, sign_in_code }: ProviderInput,
    address: string,
  ): Promise<string | undefined> {
    if (!sign_in_code) return api_key;
    if (signIn?.baseUrl !== address)
      throw new BadFields({ sign_in_code: say`That sign-in is over. Sign in again.` });
    const started = signIn;
    return reading("sign_in_code", () => started.keyFor(sign_in_code, config.current));
  }

  /** Leaves out what the preset says anyway, and the provider where it stays, so that its key does. */
  async function valuesOf(input: ProviderInput): Promise<Values> {
    const { id, preset, api } = input;
    const usual = preset ? PRESETS[preset]?.baseUrl : undefined;
    const address = input.base_url || usual;
    if (!address) throw new BadFields({ base_url: say`Give the provider's address, or a preset.` });

    const values = { api, apiKey: await keyOf(input, address) };
    const saved = config.current.models.find((other) => other.id.toLowerCase() === id.toLowerCase());
    if (saved?.baseUrl === address) return values;
    return { preset, baseUrl: saved || address !== usual ? address : undefined, ...values };
  }

  return [
    route({
      name: "saveModel",
      summary: "Add or change a model, once it has come through a short conversation with a tool call",
      method: "POST",
      path: "/api/v1/setup/models",
      input: modelInput,
      output: savedSchema,
      async handle(input, { signal }) {
        const { checkModel } = await import("../model-check.ts");
        const target = { section: "models", ...input } as const;
        const values = {
          ...(await valuesOf(input)),
          model: input.model,
          contextTokens: input.context_tokens,
        };
        function change(draft: ConfigDraft): void {
          checkId(draft, target);
          draft.setModel(input.id, values);
        }
        return checkAndSave(config, change, (draft) => checkModel(draft, input.id, signal)).catch(
          (error: unknown) => Promise.reject(blameSetting(error, target)),
        );
      },
    }),
    route({
      name: "listProviderModels",
      summary: "The models that a provider offers. None where it has no list, or refuses the key",
      method: "POST",
      path: "/api/v1/setup/provider-models",
      input: providerInput,
      output: z.object({ models: z.array(listedModel) }),
      async handle(input) {
        const { providerModels } = await import("../model-check.ts");
        const draft = new ConfigDraft(config.file);
        draft.setProvider(input.id, await valuesOf(input));
        const models = await providerModels(draft, input.id).catch((error: unknown) =>
          Promise.reject(blameSetting(error, { section: "models", id: input.id, replace: false })),
        );
        return {
          models: models.map(({ id, contextTokens = null, price }) => ({
            id,
            context_tokens: contextTokens,
            price: price ? { input: price.input, output: price.output } : null,
          })),
        };
      },
    }),
    route({
      name: "removeModel",
      summary: "Take a model out of foyer.yaml, and its key out of .env",
      method: "DELETE",
      path: "/api/v1/setup/models/{id}",
      input: z.strictObject({ id: entry.id }),
      output: z.object({ id: z.string() }),
      handle: ({ id }) => remove(config, "models", id),
    }),
    route({
      name: "startModelSignIn",
      summary: "The link to OpenRouter's sign-in, which ends in a code for `saveModel`",
      method: "POST",
      path: "/api/v1/setup/model-sign-in",
      input: z.strictObject({ base_url: typed.pipe(webAddress).optional() }),
      output: z.object({ url: z.string() }),
      handle({ base_url }) {
        signIn = new OpenRouterSignIn(base_url);
        return { url: signIn.link };
      },
    }),
  ];
}
