/** Lists a zip file that is in memory. It tells links from files, and checks each entry's size and checksum. */
import { isUtf8 } from "node:buffer";
import { promisify } from "node:util";
import { crc32, inflateRaw } from "node:zlib";
import { Refusal } from "../../../core/errors.ts";
import type { Entry } from "../bundle.ts";

const END_MARK = Buffer.from("PK\x05\x06", "latin1");
const RECORD_MARK = 0x02014b50;
const RECORD_BYTES = 46;
const LOCAL_HEADER_BYTES = 30;
/** In place of a size or an offset, it says that the archive is in the Zip64 format. */
const ELSEWHERE = 0xffffffff;
const STORED = 0;
const DEFLATED = 8;
const KINDS: Readonly<Record<number, Entry["kind"]>> = { 0: "file", 8: "file", 10: "link" };

const DAMAGED = "That is no zip file, or a damaged one. Download or pack it again.";

/** What the archive's directory lists. Nothing is unpacked until an entry is read. */
export function zipEntries(zip: Buffer): Entry[] {
  try {
    return [...records(zip)]
      .map((record) => entryOf(record, zip))
      .filter(({ path }) => !/(^|\/)$/.test(path));
  } catch (error) {
    throw error instanceof RangeError ? new Refusal(DAMAGED) : error;
  }
}

/** Each without its extra fields and its comment. */
function* records(zip: Buffer): Generator<Buffer> {
  const end = zip.lastIndexOf(END_MARK);
  if (end === -1) throw new Refusal(DAMAGED);
  let at = plain(zip.readUInt32LE(end + 16));
  for (let left = zip.readUInt16LE(end + 10); left > 0; left--) {
    if (zip.readUInt32LE(at) !== RECORD_MARK) throw new Refusal(DAMAGED);
    const nameEnd = at + RECORD_BYTES + zip.readUInt16LE(at + 28);
    yield zip.subarray(at, nameEnd);
    at = nameEnd + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
}

function entryOf(record: Buffer, zip: Buffer): Entry {
  const name = record.subarray(RECORD_BYTES);
  const method = record.readUInt16LE(10);
  if (record.readUInt16LE(8) & 1) throw unsupported("has a password");
  if (method !== STORED && method !== DEFLATED) throw unsupported("is packed by a rare method");
  if (!isUtf8(name)) throw unsupported("has names that are not in UTF-8");

  const size = plain(record.readUInt32LE(24));
  const header = plain(record.readUInt32LE(42));
  const start = header + LOCAL_HEADER_BYTES + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
  const packed = zip.subarray(start, start + plain(record.readUInt32LE(20)));

  async function read(): Promise<Buffer> {
    const content =
      method === STORED
        ? packed
        : await promisify(inflateRaw)(packed, { maxOutputLength: size + 1 }).catch(() => undefined);
    if (content?.length !== size || crc32(content) !== record.readUInt32LE(16)) throw new Refusal(DAMAGED);
    return content;
  }

  // The top four bits of the attributes are the type in a Unix mode. PowerShell writes backslashes.
  const kind = KINDS[record.readUInt32LE(38) >>> 28] ?? "special file";
  return { path: name.toString().replaceAll("\\", "/").replace(/^\.\//, ""), kind, size, read };
}

function plain(field: number): number {
  if (field === ELSEWHERE) throw unsupported("is in the Zip64 format");
  return field;
}

function unsupported(trait: string): Refusal {
  return new Refusal(`That zip file ${trait}. Unpack it yourself, and install the folder.`);
}
