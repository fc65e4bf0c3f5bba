import { z } from "zod";
import { lenient, parseJson } from "../shared/json.ts";

export const ITEM = { text: 1, image: 2, voice: 3, file: 4, video: 5 } as const;
export const FROM_BOT = 2;
export const FINISHED = 2;

/** The server writes an unset field as an empty string or a zero. */
export const someText = lenient(z.string().min(1));
export const someId = lenient(z.union([z.string().regex(/^(?!0$)./), z.int().positive().transform(String)]));
const someCount = lenient(z.coerce.number().positive());

const media = lenient(z.object({ encrypt_query_param: someText, aes_key: someText, full_url: someText }));

const contentSchema = z.object({
  type: someCount,
  msg_id: someId,
  text_item: lenient(z.object({ text: someText })),
  image_item: lenient(z.object({ media, aeskey: someText })),
  voice_item: lenient(z.object({ media, text: someText })),
  file_item: lenient(z.object({ media, file_name: someText, len: someCount })),
  video_item: lenient(z.object({ media, video_size: someCount })),
});

const quoteSchema = z.object({ title: someText, svr_id: someId, message_item: lenient(contentSchema) });
const itemSchema = contentSchema.extend({ ref_msg: lenient(quoteSchema) });

export const messageSchema = z.object({
  message_id: someId,
  seq: someId,
  from_user_id: z.string().regex(/^[^:]+$/),
  group_id: someText,
  message_type: someCount,
  create_time_ms: lenient(z.number().positive()),
  context_token: someText,
  item_list: lenient(z.array(lenient(itemSchema))),
});

export const pollSchema = z.object({
  msgs: z.array(z.unknown()).nullish(),
  get_updates_buf: someText,
  longpolling_timeout_ms: someCount,
});

export type RawMedia = z.infer<typeof media>;
export type RawContent = z.infer<typeof contentSchema>;
export type RawQuote = z.infer<typeof quoteSchema>;
export type Poll = z.infer<typeof pollSchema>;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^\d{16,}$/;

/** Ids come as bare uint64 numbers, which `JSON.parse` would round, so long integers become strings. */
export function parseExactly(json: string): unknown {
  return parseJson(
    json.replace(STRING_OR_NUMBER, (token) => (LONG_INTEGER.test(token) ? `"${token}"` : token)),
  );
}
