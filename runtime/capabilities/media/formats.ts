export interface Format {
  readonly extension: string;
  readonly mediaType: string;
}

type Signatures = readonly (readonly [signature: RegExp, extension: string, mediaType: string])[];

const SOUNDS: Signatures = [
  [/^OggS/, "ogg", "audio/ogg"],
  [/^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/, "mp3", "audio/mpeg"],
  [/^.{4}ftyp/s, "m4a", "audio/mp4"],
  [/^RIFF.{4}WAVE/s, "wav", "audio/wav"],
  [/^fLaC/, "flac", "audio/flac"],
  [/^.E\xdf\xa3/s, "webm", "audio/webm"],
  [/^#!AMR/, "amr", "audio/amr"],
];

const VIDEOS: Signatures = [
  [/^.{4}ftyp/s, "mp4", "video/mp4"],
  [/^.E\xdf\xa3/s, "webm", "video/webm"],
];

/** Goes by the content: platforms name recordings as they like, and providers go by the extension. */
export function soundFormatOf(bytes: Buffer): Format | undefined {
  return formatAmong(SOUNDS, bytes);
}

export function videoFormatOf(bytes: Buffer): Format | undefined {
  return formatAmong(VIDEOS, bytes);
}

function formatAmong(signatures: Signatures, bytes: Buffer): Format | undefined {
  const start = bytes.toString("latin1", 0, 12);
  const found = signatures.find(([signature]) => signature.test(start));
  return found && { extension: found[1], mediaType: found[2] };
}
