import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { z } from "zod";

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const sourceSchema = z.object({
  url: z.string().optional(),
  param: z.string().optional(),
  /** In hex. Only an image can come without one, and is then not encrypted. */
  key: z.string().optional(),
});

/** Where a file is, and its key. The CDN asks for nothing else. */
export type Source = z.infer<typeof sourceSchema>;

/** A ref is stored, so it is encrypted, and worthless without the bot's token. */
export function toRef(source: Source, token: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", keyFrom(token), nonce);
  const sealed = Buffer.concat([cipher.update(JSON.stringify(source)), cipher.final()]);
  return Buffer.concat([nonce, sealed, cipher.getAuthTag()]).toString("base64url");
}

/** Nothing for a ref that was made under another token. */
export function fromRef(ref: string, token: string): Source | undefined {
  const bytes = Buffer.from(ref, "base64url");
  try {
    const nonce = bytes.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv("aes-256-gcm", keyFrom(token), nonce, { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const json = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    return sourceSchema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}

function keyFrom(token: string): Buffer {
  return createHmac("sha256", token).update("attachment refs").digest();
}
