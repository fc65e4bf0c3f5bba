import { backoffMs, retry } from "../../core/async.ts";
import { Refusal } from "../../core/errors.ts";
import { readInside } from "../../core/files/confined.ts";
import type { Turn } from "../../core/turns/turns.ts";
import { soundFormatOf } from "./formats.ts";
import { type MediaDeps, providerFor, traitsOf } from "./meter.ts";
import { say } from "./phrases.ts";

const MAX_MEGABYTES = 25;
const MAX_ATTEMPTS = 3;
/** 32 kbit/s, as is usual for a voice note. It stands in for the length until the provider reports that. */
const BYTES_PER_MINUTE = 240_000;

/** The words of a recording, at the turn's expense. Only a request that cost nothing is repeated. */
export async function transcribeFile(
  { root, path }: { root: string; path: string },
  turn: Turn,
  deps: MediaDeps,
  signal: AbortSignal,
): Promise<string> {
  const file = readInside(root, path, MAX_MEGABYTES * 2 ** 20);
  if (!file) throw new Refusal(say`There is no such recording.`);
  if (!file.whole)
    throw new Refusal(say`I transcribe recordings of up to ${MAX_MEGABYTES} MB. Please send it in parts.`);
  const format = soundFormatOf(file.bytes);
  if (!format)
    throw new Refusal(
      say`It is in none of the formats that I transcribe: Ogg, MP3, MP4, WAV, FLAC, WebM and AMR.`,
    );

  const provider = providerFor("transcription", deps);
  const order = { turn, provider, units: file.size / BYTES_PER_MINUTE };
  const { Client, transcribe } = await import("./provider/requests.ts");
  const request = () => transcribe(new Client(provider, deps, signal), file.bytes, format);
  async function attempt(): Promise<string> {
    signal.throwIfAborted();
    deps.meter.refuseIfSpent(turn);
    return (await deps.meter.spend(order, request, signal)).text;
  }
  return retry(deps.clock, signal, attempt, (error, failures) => {
    const { isPassing, wasRefused } = traitsOf(error);
    return isPassing && wasRefused && failures < MAX_ATTEMPTS ? backoffMs(failures) : undefined;
  });
}
