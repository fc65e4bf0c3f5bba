import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";

export type { Entry as ZipEntry };

/** A zip file in memory. No entry unpacks to more than its declared size. Any error means that the file is damaged. */
export class Zip {
  private constructor(private readonly file: ZipFile) {}

  /** Names are left as they are, so the caller has to check any that it uses as a path. */
  static async open(bytes: Buffer): Promise<Zip> {
    return new Zip(
      await fromBufferPromise(bytes, { lazyEntries: true, decodeStrings: false, validateEntrySizes: true }),
    );
  }

  get entryCount(): number {
    return this.file.entryCount;
  }

  async *entries(): AsyncGenerator<[name: Buffer, entry: Entry]> {
    for await (const entry of this.file.eachEntry()) yield [entry.fileNameRaw, entry];
  }

  async *read(entry: Entry): AsyncGenerator<Uint8Array> {
    let sum = 0;
    for await (const chunk of await this.file.openReadStreamPromise(entry)) {
      sum = crc32(chunk, sum);
      yield chunk;
    }
    if (sum !== entry.crc32) throw new Error("A checksum is wrong.");
  }
}
