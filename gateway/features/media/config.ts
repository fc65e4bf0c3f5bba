import { z } from "zod";
import {
  MAX_VIDEO_SECONDS,
  MEDIA_APIS,
  type MediaKind,
  type MediaSettings,
  type Provider,
  SPEECH_FORMATS,
} from "../../../runtime/capabilities/media/settings.ts";
import { PRESETS } from "../../../runtime/core/agents/models/presets.ts";
import { configSection } from "../../config/config.ts";
import {
  amount,
  apiKey,
  oneOf,
  proxy,
  proxyFor,
  proxyPassword,
  section,
  webAddress,
  wholeNumber,
} from "../../config/values.ts";

const common = section({
  preset: oneOf(MEDIA_APIS).optional(),
  api: oneOf(MEDIA_APIS).optional(),
  baseUrl: webAddress.optional(),
  apiKey: apiKey.optional(),
  model: z.string(),
  proxy: proxy.optional(),
});

type Common = z.infer<typeof common>;

function provider<Shape extends z.ZodRawShape>(own: Shape) {
  return section({ ...common.shape, ...own })
    .refine((entry) => "baseUrl" in entry || "preset" in entry, {
      path: ["baseUrl"],
      error: "is missing. Add it, or a `preset`: openai or openrouter.",
    })
    .optional();
}

const language = z
  .string()
  .toLowerCase()
  .regex(/^[a-z]{2,3}$/, { error: "must be a language's code, such as en, de or zh." });

const mediaSchema = section({
  transcription: provider({ usdPerMinute: amount.optional(), language: language.optional() }),
  speech: provider({
    usdPerThousandCharacters: amount.optional(),
    voice: z.string().default("alloy"),
    format: oneOf(SPEECH_FORMATS).optional(),
  }),
  image: provider({ usdPerImage: amount.optional(), quality: z.string().optional() }),
  video: provider({
    usdPerSecond: amount.optional(),
    seconds: wholeNumber(1, MAX_VIDEO_SECONDS).default(4),
    resolution: z.string().optional(),
  }),
});

function resolveMedia(
  { transcription, speech, image, video }: z.infer<typeof mediaSchema>,
  commonProxy: string | undefined,
): MediaSettings {
  function resolve<Entry extends Common>(
    kind: MediaKind,
    entry: Entry,
    usdPerUnit: number | undefined,
  ): Entry & Provider {
    const baseUrl = (entry.baseUrl ?? PRESETS[entry.preset ?? ""]?.baseUrl ?? "").replace(/\/+$/, "");
    const isOpenRouter = /(^|\.)openrouter\.ai$/.test(new URL(baseUrl).hostname);
    const api = entry.api ?? entry.preset ?? (isOpenRouter ? "openrouter" : "openai");
    const proxy = proxyFor(entry.proxy, commonProxy, baseUrl);
    return { ...entry, kind, api, baseUrl, apiKey: entry.apiKey, proxy, usdPerUnit };
  }
  return {
    transcription: transcription && resolve("transcription", transcription, transcription.usdPerMinute),
    speech: speech && resolve("speech", speech, speech.usdPerThousandCharacters),
    image: image && resolve("image", image, image.usdPerImage),
    video: video && resolve("video", video, video.usdPerSecond),
  };
}

export const mediaSection = configSection({
  key: "media",
  schema: mediaSchema.prefault({}),
  resolve: (written, { proxy }) => resolveMedia(written, proxy),
  secrets: (media) =>
    Object.values(media).flatMap((each?: Provider) => [each?.apiKey, proxyPassword(each?.proxy)]),
});
