import type { Feature } from "../../feature.ts";

export const recipes: Feature = {
  config: async () => (await import("./config.ts")).recipesSection,
  cli: async (program) => (await import("./cli.ts")).addRecipeCommands(program),
  open: async (deps) => ({
    recover: async () => (await import("./service.ts")).recoverRecipes(deps),
    routes: async (deps) => (await import("./routes.ts")).recipeRoutes(deps),
  }),
};
