import { z } from "zod";
import { configSection } from "../../config/config.ts";
import { section } from "../../config/values.ts";

declare module "../../config/config.ts" {
  interface Config {
    readonly recipes: { readonly hub?: string };
  }
}

export const recipesSection = configSection({
  key: "recipes",
  schema: section({ hub: z.string().optional() }).prefault({}),
});
