import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { demand } from "./rules.ts";

const HEX_16 = /^[\da-f]{32}$/;

/** With characters that need escaping in a query. */
const newParam = () => `${randomBytes(24).toString("base64")}+/=`;

/** Holds encrypted files, and checks each upload against what was announced for it. */
export class Cdn {
  /** How `aes_key` is written in what people send. An image's `aeskey` can stand in for it, or nothing at all. */
  keys: "hex" | "raw" | "aeskey" | "none" = "hex";
  /** Whether whole addresses are given besides the parameters. */
  fullUrls = true;
  /** The status that each request gets, while it is set. */
  failure: number | undefined;

  readonly #slots = new Map();
  readonly #files = new Map();

  constructor(readonly url: string) {}

  /** Stores a person's file, and gives the fields of the item that points at it. */
  put(content: Buffer) {
    const key = randomBytes(16);
    const cipher = createCipheriv("aes-128-ecb", key, null);
    const param = newParam();
    const bytes = this.keys === "none" ? content : Buffer.concat([cipher.update(content), cipher.final()]);
    this.#files.set(param, { bytes });
    const media = {
      encrypt_query_param: param,
      aes_key: { hex: btoa(key.toString("hex")), raw: key.toString("base64") }[this.keys],
      full_url: this.#fullUrl("download", { encrypted_query_param: param }),
    };
    return { media, aeskey: this.keys === "aeskey" ? key.toString("hex") : undefined };
  }

  reserve(slot) {
    demand(HEX_16.test(slot.filekey) && HEX_16.test(slot.aeskey), "filekey and aeskey are 16 bytes in hex");
    demand(slot.rawsize > 0, "the file is empty");
    demand(slot.filesize === (Math.floor(slot.rawsize / 16) + 1) * 16, "filesize is not the padded size");
    demand(slot.no_need_thumb === true, "a thumbnail is missing");
    const param = newParam();
    this.#slots.set(param, slot);
    const url = this.#fullUrl("upload", { encrypted_query_param: param, filekey: slot.filekey });
    return url ? { upload_full_url: url } : { upload_param: param };
  }

  /** The upload that an item of the bot's points at. */
  open(media) {
    const file = this.#files.get(media?.encrypt_query_param);
    demand(file?.slot, "the item points at no upload");
    demand(media.aes_key === btoa(file.slot.aeskey), "aes_key is not base64 of the key's hex digits");
    demand(media.encrypt_type === 1, "encrypt_type is not 1");
    return file;
  }

  handle({ method, headers }, url: URL, body: Buffer, response: ServerResponse): void {
    demand(!headers.authorization, "the CDN was sent the token");
    if (this.failure) return void response.writeHead(this.failure, { "x-error-message": "refused" }).end();
    const param = url.searchParams.get("encrypted_query_param");
    if (method === "GET" && url.pathname === "/c2c/download") {
      demand(this.#files.has(param), "no such file");
      return void response.writeHead(200).end(this.#files.get(param).bytes);
    }

    const slot = this.#slots.get(param);
    demand(method === "POST" && url.pathname === "/c2c/upload", "no such path");
    demand(slot?.filekey === url.searchParams.get("filekey"), "the upload was not announced");
    demand(headers["content-type"] === "application/octet-stream", "the upload has another type");
    demand(body.length === slot.filesize, "the upload has another size");
    const decipher = createDecipheriv("aes-128-ecb", Buffer.from(slot.aeskey, "hex"), null);
    const content = Buffer.concat([decipher.update(body), decipher.final()]);
    demand(createHash("md5").update(content).digest("hex") === slot.rawfilemd5, "the upload has another MD5");

    const stored = newParam();
    this.#files.set(stored, { bytes: body, content, slot });
    response.writeHead(200, { "x-encrypted-param": stored }).end();
  }

  #fullUrl(path: string, query: Record<string, string>): string | undefined {
    return this.fullUrls ? `${this.url}/${path}?${new URLSearchParams(query)}` : undefined;
  }
}
