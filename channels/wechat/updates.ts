import { z } from "zod";
import { lenient } from "../shared/json.ts";
import { someCount, someId, someText } from "./json.ts";

export const ITEM = { text: 1, image: 2, voice: 3, file: 4, video: 5 } as const;
export const FROM_BOT = 2;
export const FINISHED = 2;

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
