import { sendJson, serve } from "./http.ts";

/** The fake's whole idea of meaning: each row is one dimension, and its words mean the same. */
const SENSES = [
  ["car", "vehicle", "automobile"],
  ["doctor", "physician"],
  ["holiday", "vacation"],
];

/** An endpoint in OpenAI's format. */
export async function startEmbeddings() {
  const { url, close } = await serve((request, response, body) => {
    if (fake.fault === "hang") return;
    if (fake.fault) return sendJson(response, fake.fault, {});
    if (request.url !== "/v1/embeddings") return sendJson(response, 404, {});
    if (request.headers.authorization !== `Bearer ${fake.settings.apiKey}`)
      return sendJson(response, 401, {});

    const { model, input } = JSON.parse(body.toString());
    if (input.length > fake.maxTexts) {
      fake.oversized++;
      const message = `batch size is invalid, it should not be larger than ${fake.maxTexts}.`;
      return sendJson(response, 400, { error: { code: "InvalidParameter", message } });
    }
    if (input.some((text) => !text || text.includes("unembeddable"))) return sendJson(response, 400, {});
    fake.texts.push(...input);
    const data = input.map((text, index) => {
      const senses = SENSES.map((words) => Number(words.some((word) => text.toLowerCase().includes(word))));
      const noise = senses.includes(1) ? [0, 0] : text.endsWith("?") ? [1, 0] : [0, 1];
      return { index, embedding: [...senses, ...noise, ...(model === "wide" ? [0] : [])] };
    });
    const tokens = fake.tokensPerText && fake.tokensPerText * input.length;
    const usage = tokens && { prompt_tokens: tokens, total_tokens: tokens };
    sendJson(response, 200, { data: data.reverse(), usage });
  });
  const fake = {
    close,
    settings: { baseUrl: `${url}/v1`, apiKey: "embedding-key-0123456789", model: "narrow" },
    fault: undefined as number | "hang" | undefined,
    /** Without it, it reports no usage, as some local servers do. */
    tokensPerText: undefined as number | undefined,
    /** In one request. Ten is Qwen's limit. */
    maxTexts: 10,
    /** How many requests had more. */
    oversized: 0,
    /** Everything that it has embedded. */
    texts: [] as string[],
  };
  return fake;
}
