import { z } from "zod";
import { errorText } from "../../../core/agents/models/failure.ts";
import type { Format } from "../formats.ts";
import type { Reported } from "../meter.ts";
import type { ProviderOf } from "../settings.ts";
import type { Client } from "./client.ts";

export { Client } from "./client.ts";

export type Shape = "landscape" | "portrait" | "square";

export type Progress =
  | { readonly state: "making" }
  | { readonly state: "failed"; readonly reason: string }
  | { readonly state: "made"; readonly url: string; readonly used: Reported };

const IMAGE_SIZES = { landscape: "1536x1024", portrait: "1024x1536", square: "1024x1024" };
const IMAGE_RATIOS = { landscape: "3:2", portrait: "2:3", square: "1:1" };
const VIDEO_SIZES = { landscape: "1280x720", portrait: "720x1280" };
const VIDEO_RATIOS = { landscape: "16:9", portrait: "9:16" };

const amount = z.number().min(0).max(1e9).optional().catch(undefined);
const count = z.int().min(0).max(1e9).optional().catch(undefined);
const usage = z
  .object({ cost: amount, seconds: amount, input_tokens: count, output_tokens: count })
  .catch({});

const transcriptAnswer = z.object({ text: z.string(), usage });
const picture = z.union([z.object({ b64_json: z.string().min(1) }), z.object({ url: z.string().min(1) })]);
const imageAnswer = z.object({ data: z.tuple([picture], z.unknown()), usage });
const submitAnswer = z.object({ id: z.string().min(1), polling_url: z.string().nullish() });
const jobAnswer = z.object({
  status: z.string(),
  error: errorText.optional().catch(undefined),
  unsigned_urls: z.array(z.string()).nullish(),
  usage,
});

export async function transcribe(
  client: Client<ProviderOf<"transcription">>,
  sound: Buffer,
  { extension, mediaType }: Format,
): Promise<{ text: string; used: Reported }> {
  const { api, model, language } = client.provider;
  // This model takes a list of languages in place of the one that all others take.
  const hint = model.startsWith("gpt-transcribe") ? { "languages[]": language } : { language };
  const body =
    api === "openrouter"
      ? { model, language, input_audio: { data: sound.toString("base64"), format: extension } }
      : formOf({ model, ...hint, file: new File([sound], `sound.${extension}`, { type: mediaType }) });
  const { text, usage } = client.parse(transcriptAnswer, await client.post("/audio/transcriptions", body));
  return { text: text.trim(), used: { ...reported(usage), units: usage.seconds && usage.seconds / 60 } };
}

export async function speak(
  client: Client<ProviderOf<"speech">>,
  input: string,
  format: string,
): Promise<{ sound: Buffer; used: Reported }> {
  const { model, voice } = client.provider;
  return {
    sound: await client.post("/audio/speech", { model, input, voice, response_format: format }),
    used: {},
  };
}

/** It is paid for from here on, also if fetching it from its address fails. */
export async function draw(
  client: Client<ProviderOf<"image">>,
  prompt: string,
  shape: Shape | undefined,
): Promise<{ fetch(): Promise<Buffer>; used: Reported }> {
  const { api, model, quality } = client.provider;
  const body = await (api === "openrouter"
    ? client.post("/images", { model, prompt, quality, aspect_ratio: shape && IMAGE_RATIOS[shape] })
    : client.post("/images/generations", { model, prompt, quality, size: shape && IMAGE_SIZES[shape] }));
  const { data, usage } = client.parse(imageAnswer, body);
  const [image] = data;
  return {
    fetch: async () => ("url" in image ? client.get(image.url) : Buffer.from(image.b64_json, "base64")),
    used: reported(usage),
  };
}

/** Gives the address at which to ask how the job stands. */
export async function submitVideo(
  client: Client<ProviderOf<"video">>,
  prompt: string,
  seconds: number,
  shape: Exclude<Shape, "square">,
): Promise<string> {
  const { api, model, resolution } = client.provider;
  const body =
    api === "openrouter"
      ? { model, prompt, duration: seconds, resolution, aspect_ratio: VIDEO_RATIOS[shape] }
      : formOf({ model, prompt, seconds: String(seconds), size: VIDEO_SIZES[shape] });
  const { id, polling_url } = client.parse(submitAnswer, await client.post("/videos", body));
  const given = polling_url ? client.urlOf(polling_url) : undefined;
  return (given && client.isOwn(given) ? given : client.urlOf(`videos/${encodeURIComponent(id)}`)).href;
}

export async function progressAt(client: Client, url: string): Promise<Progress> {
  const { status, error, unsigned_urls, usage } = client.parse(jobAnswer, await client.get(url));
  if (status === "completed")
    return { state: "made", url: unsigned_urls?.[0] ?? `${url}/content`, used: reported(usage) };
  return ["failed", "cancelled", "expired"].includes(status)
    ? { state: "failed", reason: client.quoted(error ?? status) }
    : { state: "making" };
}

function reported({ cost, input_tokens, output_tokens }: z.infer<typeof usage>): Reported {
  return { usd: cost, inputTokens: input_tokens, outputTokens: output_tokens };
}

function formOf(fields: Record<string, string | File | undefined>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value !== undefined) form.set(name, value);
  return form;
}
