import { pipeline, Readable } from "node:stream";
import { pipeline as piped } from "node:stream/promises";
import { extract, pack } from "tar-stream";
import { codeOf, messageOf } from "../../../runtime/core/errors.ts";

export interface TarEntry {
  readonly path: string;
  readonly kind: keyof typeof TYPES;
  readonly mode: number;
  readonly changedAt: number;
  readonly bytes: number;
  /** Where a link leads. */
  readonly target?: string;
}

export class BadTar extends Error {}

const TYPES = { file: "file", link: "symlink", folder: "directory" } as const;
const KINDS = ["file", "link", "folder"] as const;
const MAX_PLAIN_NAME = 100;
const MAX_PLAIN_SIZE = 8 ** 11 - 1;

/** Each entry's content is read before the next entry is asked for. */
export function writeTar(entries: Iterable<[entry: TarEntry, content?: Iterable<Buffer>]>): Readable {
  const tar = pack();
  const output = Readable.from(tar);
  async function addAll(): Promise<void> {
    for (const [{ path, kind, mode, changedAt, bytes, target }, content = []] of entries) {
      // Archive format 1 has long names and large sizes in pax records, and in no other extension of tar.
      const pax =
        bytes > MAX_PLAIN_SIZE ? { size: String(bytes) } : path.length > MAX_PLAIN_NAME ? {} : undefined;
      const mtime = new Date(Math.max(changedAt, 0));
      const header = { name: path, type: TYPES[kind], mode, mtime, size: bytes, linkname: target, pax };
      if (kind === "file") await piped(content, tar.entry(header));
      else
        await new Promise<void>((resolve, reject) =>
          tar.entry(header, (error) => (error ? reject(error) : resolve())).on("error", reject),
        );
    }
    tar.finalize();
  }
  addAll().catch((error: Error) => output.destroy(error));
  return output;
}

/** Each entry's content has to be read to its end before the next entry is asked for. */
export async function* readTar(
  source: Readable,
): AsyncGenerator<[entry: TarEntry, content: AsyncIterable<Buffer>]> {
  const tar = extract();
  pipeline(source, tar, () => {});
  for await (const content of orBadTar(tar)) {
    const { name: path, type, mode = 0, mtime, size: bytes = 0, linkname } = content.header;
    const kind = KINDS.find((candidate) => TYPES[candidate] === type);
    if (!kind) throw new BadTar(`${path} is no file, folder or link`);
    const entry = {
      path,
      kind,
      mode: mode & 0o777,
      changedAt: mtime?.getTime() ?? 0,
      bytes,
      target: linkname ?? undefined,
    };
    yield [entry, orBadTar(content as AsyncIterable<Buffer>)];
    content.resume();
  }
}

/** The library's own errors have no code, unlike those of the disk and of the decompressor. */
async function* orBadTar<T>(stream: AsyncIterable<T>): AsyncGenerator<T> {
  try {
    yield* stream;
  } catch (error) {
    throw codeOf(error) ? error : new BadTar(`it cannot be unpacked (${messageOf(error)})`);
  }
}
