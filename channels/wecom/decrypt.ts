import { createDecipheriv } from "node:crypto";
import { ChannelError } from "../port.ts";

const KEY_BYTES = 32;
const IV_BYTES = 16;
/** WeCom pads to twice the cipher's block, which Node's own unpadding refuses. */
const PADDED_TO_BYTES = 32;

/** AES-256-CBC, chunk by chunk, so that a large file is never in memory whole. */
export async function* decrypted(
  chunks: AsyncIterable<Uint8Array>,
  aeskey: string,
): AsyncIterable<Uint8Array> {
  const key = Buffer.from(aeskey, "base64");
  if (key.length !== KEY_BYTES) throw undecipherable();
  const decipher = createDecipheriv("aes-256-cbc", key, key.subarray(0, IV_BYTES)).setAutoPadding(false);

  let tail = Buffer.alloc(0);
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    const plain = Buffer.concat([tail, decipher.update(chunk)]);
    tail = plain.subarray(-PADDED_TO_BYTES);
    yield plain.subarray(0, plain.length - tail.length);
  }

  const padding = tail.at(-1) ?? 0;
  const isPadded =
    padding > 0 && padding <= tail.length && tail.subarray(-padding).every((byte) => byte === padding);
  if (!isPadded || bytes % IV_BYTES !== 0) throw undecipherable();
  yield tail.subarray(0, -padding);
}

function undecipherable(): ChannelError {
  return new ChannelError("The file from WeCom could not be decrypted. Send it again.", { permanent: true });
}
