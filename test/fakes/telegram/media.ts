import type { Message, PhotoSize } from "grammy/types";
import type { FakeFile } from "../platform.ts";
import type { World } from "./world.ts";

/** A file as a person's app sends it: a JPEG as a photo, Ogg as a voice note, and most else as a document. */
export function asMedia(world: World, file: FakeFile): Partial<Message> {
  const { mediaType } = file;
  if (mediaType === "image/jpeg") return asPhoto(world, file);
  if (!/^(audio|video)\//.test(mediaType)) return asDocument(world, file);

  const recording = { ...world.addFile(file), mime_type: mediaType, duration: 3 };
  if (mediaType === "audio/ogg") return { voice: recording };
  if (mediaType.startsWith("audio/")) return { audio: { ...recording, file_name: file.name } };
  return { video: { ...recording, file_name: file.name, width: 640, height: 480 } };
}

export function asDocument(world: World, file: FakeFile): Partial<Message> {
  return { document: { ...world.addFile(file), file_name: file.name, mime_type: file.mediaType } };
}

/** Only the largest size holds the file's own bytes. */
export function asPhoto(world: World, file: FakeFile): Partial<Message> {
  const photo: PhotoSize[] = [
    { ...world.addFile({ ...file, content: Buffer.from("thumbnail") }), width: 90, height: 60 },
    { ...world.addFile(file), width: 1280, height: 853 },
  ];
  return { photo };
}

/** Why Telegram would not take these bytes as a photo. Only a PNG has its dimensions read. */
export function photoProblem(content: Buffer): string | undefined {
  const head = content.toString("latin1", 0, 24);
  if (head.startsWith("\xff\xd8\xff") || head.startsWith("WEBP", 8)) return undefined;
  if (!head.startsWith("\x89PNG") || head.length < 24) return "IMAGE_PROCESS_FAILED";

  const width = content.readUInt32BE(16);
  const height = content.readUInt32BE(20);
  const fits = width + height <= 10_000 && Math.max(width / height, height / width) <= 20;
  return fits ? undefined : "PHOTO_INVALID_DIMENSIONS";
}
