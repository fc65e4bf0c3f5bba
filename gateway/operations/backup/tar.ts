/** As much of POSIX tar as a backup needs. Pax records carry the names and sizes that the old header has no room for. */
import { SECOND_MS } from "../../../runtime/core/clock.ts";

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

const BLOCK = 512;
const TYPES = { file: "0", link: "2", folder: "5" } as const;
const PAX = "x";
const MAX_PAX_BYTES = 64 * 1024;
const MAX_OCTAL = 8 ** 11 - 1;

/** Where each field of a header begins and ends. */
const FIELDS = {
  name: [0, 100],
  mode: [100, 108],
  uid: [108, 116],
  gid: [116, 124],
  size: [124, 136],
  mtime: [136, 148],
  sum: [148, 156],
  type: [156, 157],
  target: [157, 257],
  magic: [257, 265],
} as const;
type Field = keyof typeof FIELDS;

export const TAR_END = Buffer.alloc(2 * BLOCK);

/** An entry is its header, its content, and then `paddingAfter` that. */
export function headerOf(entry: TarEntry): Buffer {
  const { path, target = "", bytes } = entry;
  const fits = (text: string): boolean => /^[ -~]{0,100}$/.test(text);
  const records = Buffer.from(
    (fits(path) ? "" : paxRecord("path", path)) +
      (fits(target) ? "" : paxRecord("linkpath", target)) +
      (bytes <= MAX_OCTAL ? "" : paxRecord("size", String(bytes))),
  );
  const own = block(entry, TYPES[entry.kind]);
  if (records.length === 0) return own;
  const extension = block({ ...entry, path: "PaxHeader", target: "", bytes: records.length }, PAX);
  return Buffer.concat([extension, records, paddingAfter(records.length), own]);
}

export function paddingAfter(bytes: number): Buffer {
  return Buffer.alloc((BLOCK - (bytes % BLOCK)) % BLOCK);
}

/** A record begins with its own length, which counts the digits of that length too. */
function paxRecord(key: string, value: string): string {
  const rest = ` ${key}=${value}\n`;
  const length = Buffer.byteLength(rest);
  return `${length + String(length + String(length).length).length}${rest}`;
}

function block({ path, mode, changedAt, bytes, target = "" }: TarEntry, type: string): Buffer {
  const header = Buffer.alloc(BLOCK);
  const room = (field: Field): number => FIELDS[field][1] - FIELDS[field][0];
  const put = (field: Field, text: string): number => header.write(text, FIELDS[field][0], room(field));
  const putNumber = (field: Field, value: number): number =>
    put(field, (value >= 0 && value <= MAX_OCTAL ? value : 0).toString(8).padStart(room(field) - 1, "0"));

  put("name", path);
  putNumber("mode", mode);
  putNumber("uid", 0);
  putNumber("gid", 0);
  putNumber("size", bytes);
  putNumber("mtime", Math.floor(changedAt / SECOND_MS));
  put("type", type);
  put("target", target);
  put("magic", "ustar\x0000");
  putNumber("sum", checksumOf(header));
  return header;
}

/** The sum's own field counts as spaces. */
function checksumOf(header: Buffer): number {
  const [start, end] = FIELDS.sum;
  return header.reduce((sum, byte, index) => sum + (index >= start && index < end ? 0x20 : byte), 0);
}

/** Each entry's content has to be read to its end before the next entry is asked for. */
export async function* readTar(
  source: AsyncIterable<Buffer>,
): AsyncGenerator<[entry: TarEntry, content: AsyncIterable<Buffer>]> {
  const chunks = source[Symbol.asyncIterator]();
  let held: Buffer = Buffer.alloc(0);

  async function* take(bytes: number): AsyncGenerator<Buffer> {
    for (let left = bytes; left > 0; ) {
      if (held.length === 0) {
        const next = await chunks.next();
        if (next.done) throw new BadTar("it ends too early");
        held = next.value;
      }
      const piece = held.subarray(0, left);
      held = held.subarray(piece.length);
      left -= piece.length;
      yield piece;
    }
  }
  async function whole(bytes: number): Promise<Buffer> {
    const pieces: Buffer[] = [];
    for await (const piece of take(bytes)) pieces.push(piece);
    return Buffer.concat(pieces);
  }

  let records = new Map<string, string>();
  for (let header = await whole(BLOCK); header.some(Boolean); header = await whole(BLOCK)) {
    const { type, ...entry } = parseHeader(header, records);
    const kind = (["file", "link", "folder"] as const).find((candidate) => TYPES[candidate] === type);
    records = new Map();
    if (kind) yield [{ ...entry, kind }, take(entry.bytes)];
    else if (type === PAX && entry.bytes <= MAX_PAX_BYTES) records = parsePax(await whole(entry.bytes));
    else throw new BadTar(`${entry.path} is no file, folder or link`);
    await whole(paddingAfter(entry.bytes).length);
  }
  // A decompressor checks its sum only at the very end.
  while (!(await chunks.next()).done);
}

function parseHeader(
  header: Buffer,
  records: ReadonlyMap<string, string>,
): Omit<TarEntry, "kind"> & { type: string } {
  const text = (field: Field): string => header.toString("utf8", ...FIELDS[field]).split("\0")[0] ?? "";
  const number = (field: Field): number => Number.parseInt(text(field), 8);
  const bytes = Number(records.get("size") ?? number("size"));
  if (number("sum") !== checksumOf(header) || !Number.isSafeInteger(bytes) || bytes < 0)
    throw new BadTar("one of its headers is garbled");
  return {
    type: text("type"),
    path: records.get("path") ?? text("name"),
    mode: number("mode") & 0o777,
    changedAt: number("mtime") * SECOND_MS,
    bytes,
    target: records.get("linkpath") ?? (text("target") || undefined),
  };
}

function parsePax(bytes: Buffer): Map<string, string> {
  const records = new Map<string, string>();
  for (let rest = bytes; rest.length > 0; ) {
    const length = Number.parseInt(rest.toString("latin1", 0, 8), 10);
    const [, key, value] = /^\d+ ([^=]+)=(.*)\n$/s.exec(rest.toString("utf8", 0, length || 0)) ?? [];
    if (key === undefined || value === undefined) throw new BadTar("one of its headers is garbled");
    records.set(key, value);
    rest = rest.subarray(length);
  }
  return records;
}
