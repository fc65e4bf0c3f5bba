import { z } from "zod";
import type { EmbeddingSettings } from "../../runtime/capabilities/settings.ts";
import { apiKey, proxy, proxyFor, section, webAddress, wholeNumber } from "./values.ts";

export const embeddingsSchema = section({
  baseUrl: webAddress,
  apiKey: apiKey.optional(),
  model: z.string(),
  minSimilarityPercent: wholeNumber(0, 100).default(30),
  proxy: proxy.optional(),
});

export function resolveEmbeddings(
  entry: z.infer<typeof embeddingsSchema>,
  commonProxy: string | undefined,
): EmbeddingSettings {
  const { baseUrl, apiKey, model } = entry;
  const minSimilarity = entry.minSimilarityPercent / 100;
  return { baseUrl, apiKey, model, minSimilarity, proxy: proxyFor(entry.proxy, commonProxy, baseUrl) };
}
