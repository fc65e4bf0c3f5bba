import type { Platform } from "./port.ts";
import { slack } from "./slack/index.ts";
import { telegram } from "./telegram/index.ts";

/** Every platform, by its `type` in `foyer.yaml`. */
export const PLATFORMS: ReadonlyMap<string, Platform> = new Map<string, Platform>([
  ["telegram", telegram],
  ["slack", slack],
]);
