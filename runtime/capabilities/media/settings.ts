export const MEDIA_APIS = ["openai", "openrouter"] as const;
export const SPEECH_FORMATS = ["opus", "mp3"] as const;
export const MAX_VIDEO_SECONDS = 60;

export type MediaKind = keyof MediaSettings;

export interface Provider {
  /** Its key under `media` in the configuration. */
  readonly kind: MediaKind;
  readonly api: (typeof MEDIA_APIS)[number];
  /** Without a final slash. */
  readonly baseUrl: string;
  readonly apiKey: string | undefined;
  readonly model: string;
  readonly proxy: string | undefined;
  /** For a minute heard, a thousand characters spoken, an image, or a second of video. */
  readonly usdPerUnit: number | undefined;
}

/** What is left out is never used. */
export interface MediaSettings {
  readonly transcription?: Provider & { readonly language?: string };
  readonly speech?: Provider & { readonly voice: string; readonly format?: (typeof SPEECH_FORMATS)[number] };
  readonly image?: Provider & { readonly quality?: string };
  readonly video?: Provider & { readonly seconds: number; readonly resolution?: string };
}

export type ProviderOf<Kind extends MediaKind> = NonNullable<MediaSettings[Kind]>;
