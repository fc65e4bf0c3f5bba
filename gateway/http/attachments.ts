import { z } from "zod";
import type { OutboxFile } from "../../runtime/core/outbox/outbox.ts";
import { MAX_ATTACHMENTS } from "../ingress/limits.ts";

export const attachmentsSchema = z
  .array(
    z.strictObject({
      name: z.string().min(1).max(255),
      mime_type: z.string().max(255).default("application/octet-stream"),
      data: z
        .string()
        .refine((data) => !/[^\w+/=\s-]/.test(data), { error: "must be base64, without a data: prefix" })
        .describe("The content, in base64"),
    }),
  )
  .max(MAX_ATTACHMENTS)
  .default([]);

export function decodeFiles(attachments: z.output<typeof attachmentsSchema>): OutboxFile[] {
  return attachments.map(({ name, mime_type, data }) => ({
    name,
    mediaType: mime_type,
    content: Buffer.from(data, "base64"),
  }));
}
