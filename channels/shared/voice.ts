import type { Attachment, OutgoingFile } from "../port.ts";

/** Ogg counts an Opus stream's samples at this rate, whatever it was recorded at. */
const SAMPLES_PER_SECOND = 48_000;
const PAGE_HEADER_BYTES = 27;

/** The files that a quote brings along. A voice note among them is not the sender speaking. */
export function asQuoted(files: readonly Attachment[] = []): Attachment[] {
  return files.map(({ voice: _voice, ...file }) => file);
}

/** How long a file plays, if it is Opus in Ogg, which is what platforms show as a voice message. */
export function voiceSeconds({ content }: OutgoingFile): number | undefined {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  if (bytes.toString("latin1", 28, 36) !== "OpusHead") return undefined;

  let samples = 0;
  let page = 0;
  while (page + PAGE_HEADER_BYTES <= bytes.length && bytes.toString("latin1", page, page + 4) === "OggS") {
    // A page in which no packet ends has -1 here.
    samples = Math.max(samples, Number(bytes.readBigInt64LE(page + 6)));
    const table = page + PAGE_HEADER_BYTES;
    const segments = bytes.subarray(table, table + bytes.readUInt8(table - 1));
    page = segments.reduce((end, length) => end + length, table + segments.length);
  }
  return samples > 0 ? samples / SAMPLES_PER_SECOND : undefined;
}
