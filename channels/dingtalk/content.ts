import { z } from "zod";
import type { Attachment } from "../port.ts";
import { mediaTypeOf } from "../shared/media-types.ts";
import type { RawContent, RawSegment } from "./payloads.ts";

const MAX_CARD_DEPTH = 12;

/** DingTalk gives no media type, and a name only to files. */
const UNNAMED: ReadonlyMap<string, string> = new Map([
  ["picture", "picture.jpg"],
  ["audio", "voice.amr"],
  ["video", "video.mp4"],
]);

const cardElementSchema = z.object({
  elementType: z.unknown().optional(),
  value: z.unknown().optional(),
  children: z.unknown().optional(),
});

export interface Content {
  readonly text: string;
  readonly attachments: readonly Attachment[];
}

/** What a message or a quoted message holds. Undefined when nothing of it can be read. */
export function readContent(type: string | undefined, raw: RawContent = {}): Content | undefined {
  if (raw.richText) return readRichText(raw.richText);
  // The transcript is what the agent can use, and fetching the sound as well would spend a metered call.
  if (raw.recognition) return { text: `[voice message] ${raw.recognition}`, attachments: [] };
  if (raw.downloadCode) return { text: "", attachments: [attachment(raw.downloadCode, type, raw.fileName)] };

  const text = (raw.text ?? raw.content ?? cardTexts(raw.cardContent, 0).join("\n")).trim();
  return text ? { text, attachments: [] } : undefined;
}

function readRichText(segments: readonly RawSegment[]): Content {
  const texts = segments.map(({ text, content, downloadCode, type, msgType }) =>
    downloadCode ? "\n" : (text ?? content ?? `[${type ?? msgType ?? "unreadable content"}]`),
  );
  const attachments = segments.flatMap(({ downloadCode, type, msgType }) =>
    downloadCode ? [attachment(downloadCode, type ?? msgType ?? "picture")] : [],
  );
  return { text: texts.join("").trim(), attachments };
}

function attachment(ref: string, type = "", fileName?: string): Attachment {
  const name = fileName || UNNAMED.get(type) || "file";
  return { ref, name, mediaType: mediaTypeOf(name), ...(type === "audio" && { voice: {} }) };
}

/** A quoted card comes as a tree of elements. */
function cardTexts(node: unknown, depth: number): string[] {
  if (depth > MAX_CARD_DEPTH) return [];
  if (Array.isArray(node)) return node.flatMap((child) => cardTexts(child, depth + 1));

  const element = cardElementSchema.safeParse(node).data;
  if (!element) return [];
  if (element.elementType === "TEXT" && typeof element.value === "string") return [element.value];
  return cardTexts(element.children, depth + 1);
}
