import type { Feature } from "../../feature.ts";

export const media: Feature = {
  config: async () => (await import("./config.ts")).mediaSection,
};
