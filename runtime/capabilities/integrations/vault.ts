import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { Refusal } from "../../core/errors.ts";

const CIPHER = "aes-256-gcm";
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what the database must not hold in the clear. Its key is a file of its own, made at the first need. */
export class Vault {
  private key: Buffer | undefined;

  constructor(private readonly keyFile: string) {}

  seal(value: unknown): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.readKey() ?? this.makeKey(), nonce);
    const body = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return Buffer.concat([nonce, cipher.getAuthTag(), body]);
  }

  /** Undefined for what was sealed under a key that has been lost. */
  open<T>(sealed: Buffer | null): T | undefined {
    const key = sealed && this.readKey();
    if (!key) return undefined;
    try {
      const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
      const body = decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES));
      return JSON.parse(Buffer.concat([body, decipher.final()]).toString());
    } catch {
      return undefined;
    }
  }

  private readKey(): Buffer | undefined {
    if (this.key || !existsSync(this.keyFile)) return this.key;
    const key = Buffer.from(readFileSync(this.keyFile, "utf8"), "base64");
    if (key.length === KEY_BYTES) this.key = key;
    return this.key;
  }

  private makeKey(): Buffer {
    if (existsSync(this.keyFile))
      throw new Refusal(`${this.keyFile} is damaged. Restore it, or delete it and sign in again everywhere.`);
    const key = randomBytes(KEY_BYTES);
    writeFileSync(`${this.keyFile}.new`, `${key.toString("base64")}\n`, { mode: 0o600, flush: true });
    renameSync(`${this.keyFile}.new`, this.keyFile);
    this.key = key;
    return key;
  }
}
