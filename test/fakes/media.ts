import type { IncomingMessage, ServerResponse } from "node:http";
import { onTestFinished } from "vitest";
import { png } from "../support/team.ts";
import { sendJson, serve } from "./http.ts";
import type { FakeFile } from "./platform.ts";

export const MEDIA_KEY = "media-key-0123456789";

function oggPage(samples: number, packet: Buffer): Buffer {
  const header = Buffer.alloc(28);
  header.write("OggS");
  header.writeBigInt64LE(BigInt(samples), 6);
  header.set([1, packet.length], 26);
  return Buffer.concat([header, packet]);
}

/** The fakes' sounds carry their words as text, in a real container's first bytes. An Opus one lasts 2.5 seconds. */
export const SOUNDS = {
  opus: (words: string) =>
    Buffer.concat([oggPage(0, Buffer.from("OpusHead")), oggPage(120_000, Buffer.from(`<<${words}>>`))]),
  mp3: (words: string) => Buffer.from(`ID3<<${words}>>`),
  amr: (words: string) => Buffer.from(`#!AMR\n<<${words}>>`),
  silk: (words: string) => Buffer.from(`\x02#!SILK_V3<<${words}>>`),
};
export const wordsIn = (sound: Buffer) => /<<(.*)>>/s.exec(sound.toString())?.[1];
export const VIDEO = Buffer.from("\0\0\0\x18ftypmp42 a short film");

export function voiceNote(words: string, format: keyof typeof SOUNDS = "opus"): FakeFile {
  return { name: "note.ogg", mediaType: "audio/ogg", content: SOUNDS[format](words), form: "voice" };
}

/** Answers the next request of a kind in place of the provider. */
type Fault = (response: ServerResponse) => unknown;
type Kind = "transcription" | "speech" | "image" | "video" | "poll" | "content";

export const status =
  (code: number, message = "no") =>
  (response: ServerResponse) =>
    sendJson(response, code, { error: { message } });
export const hang: Fault = () => {};

/** A provider in OpenAI's shape or in OpenRouter's, each of which refuses the other's. It closes after the test. */
export async function startMedia(api: "openai" | "openrouter" = "openai") {
  const isRouter = api === "openrouter";
  const routes: Record<string, Kind> = {
    "POST /v1/audio/transcriptions": "transcription",
    "POST /v1/audio/speech": "speech",
    [isRouter ? "POST /v1/images" : "POST /v1/images/generations"]: "image",
    "POST /v1/videos": "video",
    "GET /v1/videos/ID": "poll",
    "GET /v1/videos/ID/content": "content",
  };

  const { url, close } = await serve(async (request, response, body) => {
    const kind = routes[`${request.method} ${request.url.replace(/job-\d+/, "ID").replace(/\?.*/, "")}`];
    if (!kind) return status(404)(response);
    if (request.headers.authorization !== `Bearer ${MEDIA_KEY}`) return status(401)(response);
    const isForm = !isRouter && (kind === "transcription" || kind === "video");
    const fields =
      request.method === "GET" ? {} : await fieldsOf(request, body, isForm).catch(() => undefined);
    if (!fields) return status(400, "wrong encoding")(response);
    fake.requests.push({ kind, ...fields });
    const fault = fake.faults[kind]?.shift();
    await (fault ? fault(response) : answers[kind](response, fields, request.url));
  });
  onTestFinished(close);

  const answers = {
    async transcription(response: ServerResponse, { file, input_audio, model, language }) {
      if (!isRouter && model === "gpt-transcribe" && language) return status(400, "Use languages.")(response);
      const format = isRouter ? input_audio.format : file.name.split(".").at(-1);
      if (!["flac", "mp3", "m4a", "ogg", "wav", "webm"].includes(format))
        return status(400, "Invalid file format.")(response);
      const sound = isRouter
        ? Buffer.from(input_audio.data, "base64")
        : Buffer.from(await file.arrayBuffer());
      await fake.held;
      const usage = isRouter ? { seconds: 30, cost: 0.002 } : { type: "duration", seconds: 30 };
      sendJson(response, 200, { text: wordsIn(sound), usage });
    },
    speech(response: ServerResponse, { input, voice, response_format: format }) {
      if (!voice || (isRouter && format !== "mp3")) return status(400)(response);
      response.end(SOUNDS[format](input));
    },
    image(response: ServerResponse, { prompt, response_format }) {
      if (response_format) return status(400)(response);
      const usage = isRouter ? { cost: 0.03 } : { input_tokens: 10, output_tokens: 1056 };
      sendJson(response, 200, { data: [{ b64_json: png(prompt).content.toString("base64") }], usage });
    },
    video(response: ServerResponse) {
      const id = `job-${fake.of("video").length}`;
      sendJson(response, 200, isRouter ? { id, polling_url: `/v1/videos/${id}` } : { id, status: "queued" });
    },
    poll(response: ServerResponse, _fields: object, path: string) {
      const made = isRouter && { unsigned_urls: [`${url}${path}/content?index=0`], usage: { cost: 0.9 } };
      sendJson(
        response,
        200,
        fake.isVideoReady ? { status: "completed", ...made } : { status: "in_progress" },
      );
    },
    content: (response: ServerResponse) => response.end(VIDEO),
  };

  const fake = {
    close,
    requests: [],
    of: (kind: Kind) => fake.requests.filter((request) => request.kind === kind),
    faults: {} as Partial<Record<Kind, Fault[]>>,
    /** A transcript waits for this. */
    held: undefined as Promise<void> | undefined,
    isVideoReady: false,
    /** The value of `media` in `foyer.yaml`. */
    settings(more: object = {}) {
      const common = { api, baseUrl: `${url}/v1/`, apiKey: MEDIA_KEY, ...more };
      return {
        transcription: { ...common, model: "ears", usdPerMinute: 0.006 },
        speech: { ...common, model: "mouth", usdPerThousandCharacters: 1 },
        image: { ...common, model: "brush", usdPerImage: 0.04 },
        video: { ...common, model: "camera", usdPerSecond: 0.1 },
      };
    },
  };
  return fake;
}

async function fieldsOf({ headers }: IncomingMessage, body: Buffer, isForm: boolean) {
  const parsed = new Response(body, { headers: { "content-type": headers["content-type"] } });
  return isForm ? Object.fromEntries(await parsed.formData()) : parsed.json();
}
