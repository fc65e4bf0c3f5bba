import type { Attachment } from "../port.ts";
import { fullName } from "./senders.ts";
import type { RawContent, RawFile } from "./updates.ts";

const NAMED_ONLY = [
  "checklist",
  "game",
  "giveaway",
  "invoice",
  "paid_media",
  "rich_message",
  "story",
] as const;

/** A message holds one file at most. An animation also comes as a document, and is taken as that. */
export function attachmentOf(content: RawContent): Attachment | undefined {
  const photo = content.photo?.toSorted((a, b) => b.width * b.height - a.width * a.height)[0];
  if (photo) return attachment(photo, "photo.jpg", "image/jpeg");
  if (content.document) return attachment(content.document, "file", "application/octet-stream");
  if (content.voice) return { ...attachment(content.voice, "voice.ogg", "audio/ogg"), voice: {} };
  if (content.audio) return attachment(content.audio, "audio.mp3", "audio/mpeg");

  const video = content.video ?? content.video_note;
  return video && attachment(video, "video.mp4", "video/mp4");
}

function attachment(file: RawFile, usualName: string, usualType: string): Attachment {
  return {
    ref: file.file_id,
    name: file.file_name || usualName,
    mediaType: file.mime_type || usualType,
    bytes: file.file_size,
  };
}

/** Puts the name of content that is neither text nor a file, in brackets, before the words. */
export function withLabel(content: RawContent, words: string): string {
  const label = labelOf(content);
  return label ? `[${label}] ${words}`.trimEnd() : words;
}

export function labelOf(content: RawContent): string | undefined {
  const { sticker, venue, location, contact, poll, dice } = content;
  if (sticker) return sticker.emoji ? `sticker: ${sticker.emoji}` : "sticker";
  if (venue) return `place: ${venue.title}, ${venue.address}`;
  if (location) return `location: ${location.latitude}, ${location.longitude}`;
  if (contact) return `contact: ${fullName(contact)}, ${contact.phone_number}`;
  if (poll) return `poll: ${poll.question} (${poll.options.map(({ text }) => text).join(" / ")})`;
  if (dice) return `dice: ${dice.emoji} ${dice.value}`;
  return NAMED_ONLY.find((kind) => content[kind])?.replace("_", " ");
}
