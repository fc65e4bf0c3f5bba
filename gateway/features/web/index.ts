import type { Feature } from "../../feature.ts";

export const web: Feature = {
  config: async () => (await import("./config.ts")).webSection,
};
