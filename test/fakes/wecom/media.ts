import { createCipheriv, createHash, randomBytes, randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { FakeFile } from "../platform.ts";
import { demand, Refusal } from "./refusal.ts";

const MEGABYTE = 1024 * 1024;
const MAX_BYTES = { image: 10 * MEGABYTE, video: 10 * MEGABYTE, file: 20 * MEGABYTE };
const IMAGE_START = /^(89504e47|ffd8ff)/;

/** The files that people send, behind links, and those that the bot uploads in chunks. */
export class Media {
  /** While true, every link is older than five minutes. */
  expired = false;
  readonly #links = new Map<string, { name: string; ciphertext: Buffer }>();
  readonly #uploads = new Map();
  readonly #uploaded = new Map<string, { type: string; file: FakeFile }>();

  constructor(readonly origin: string) {}

  link({ name, content }: FakeFile): { url: string; aeskey: string } {
    const key = randomBytes(32);
    const cipher = createCipheriv("aes-256-cbc", key, key.subarray(0, 16)).setAutoPadding(false);
    const padding = 32 - (content.length % 32);
    const ciphertext = cipher.update(Buffer.concat([content, Buffer.alloc(padding, padding)]));
    const path = `/media/${randomUUID()}?sign=q-signature`;
    this.#links.set(path, { name, ciphertext });
    return { url: this.origin + path, aeskey: key.toString("base64").replace(/=$/, "") };
  }

  serve(request: IncomingMessage, response: ServerResponse): void {
    const file = this.#links.get(request.url);
    if (!file) return void response.writeHead(404).end();
    if (this.expired || request.method !== "GET") return void response.writeHead(403).end("<Error/>");

    const isProbe = request.headers.range === "bytes=0-0";
    response.writeHead(isProbe ? 206 : 200, {
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="${encodeURIComponent(file.name)}"`,
    });
    response.end(isProbe ? file.ciphertext.subarray(0, 1) : file.ciphertext);
  }

  open(body) {
    demand(body.filename && body.total_size > 0, 40058, "missing filename or total_size");
    demand(body.total_size <= MAX_BYTES[body.type], 40006, "invalid file size");
    demand(body.total_chunks >= 1 && body.total_chunks <= 100, 40058, "invalid total_chunks");
    const upload_id = randomUUID();
    this.#uploads.set(upload_id, { ...body, chunks: [] });
    return { upload_id };
  }

  add({ upload_id, chunk_index, base64_data }): void {
    const upload = this.#uploads.get(upload_id);
    const chunk = Buffer.from(base64_data, "base64");
    demand(chunk_index >= 0 && chunk_index < upload?.total_chunks, 40058, "invalid upload_id or chunk_index");
    demand(chunk.length <= 512 * 1024, 40058, "chunk too large");
    upload.chunks[chunk_index] = chunk;
  }

  finish({ upload_id }) {
    const upload = this.#uploads.get(upload_id);
    demand(upload && upload.chunks.filter(Boolean).length === upload.total_chunks, 40058, "missing chunks");
    const { type, filename: name } = upload;
    const content = Buffer.concat(upload.chunks);
    const md5 = createHash("md5").update(content).digest("hex");
    demand(content.length === upload.total_size && md5 === upload.md5, 40058, "wrong size or md5");
    if (type === "image" && !IMAGE_START.test(content.toString("hex", 0, 4)))
      throw new Refusal(40123, "invalid image format");

    const media_id = randomUUID();
    const mediaType = type === "image" ? "image/*" : "application/octet-stream";
    this.#uploaded.set(media_id, {
      type,
      file: { name, mediaType, content, ...(type === "video" && { form: type }) },
    });
    return { type, media_id, created_at: Math.floor(Date.now() / 1000) };
  }

  fileOf(body): FakeFile {
    const uploaded = this.#uploaded.get(body[body.msgtype]?.media_id);
    demand(uploaded?.type === body.msgtype, 40007, "invalid media_id");
    return uploaded.file;
  }
}
