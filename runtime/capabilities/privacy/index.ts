import type { DataRules } from "../../core/data/rules.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { Memory } from "../memory/memory.ts";
import type { Holdings } from "./erase.ts";
import type { ExportChunk } from "./export.ts";
import type { PrivacyDeps } from "./folders.ts";

export interface Privacy {
  /** What erasing the person would remove. */
  holdingsOf(personId: number): Promise<Holdings>;
  erase(personId: number): Promise<void>;
  exportOf(personId: number): Promise<Iterable<ExportChunk>>;
}

export function open(
  deps: CapabilityDeps,
  memory: Memory,
  loadRules: () => Promise<DataRules[]>,
): CapabilityWith<Privacy> {
  const parts = async (): Promise<PrivacyDeps> => ({
    ...deps,
    memory,
    rules: await loadRules(),
  });
  return {
    service: {
      holdingsOf: async (personId) => (await import("./erase.ts")).holdingsOf(personId, await parts()),
      erase: async (personId) => (await import("./erase.ts")).erase(personId, await parts()),
      exportOf: async (personId) =>
        (await import("./export.ts")).exportOf(personId, deps.settings().timezone, await parts()),
    },
  };
}
