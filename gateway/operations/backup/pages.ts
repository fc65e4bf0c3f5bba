/**
 * Reads rows straight from a database's pages (https://sqlite.org/fileformat2.html). SQLite stops at the first damaged
 * page of a table, and the build that Foyer uses lacks its recovery extension.
 */
import { fstatSync, readSync } from "node:fs";

export type Value = bigint | number | string | Buffer | null;

export interface Cell {
  /** Null in an index, and in a table without rowids. */
  readonly rowid: bigint | null;
  readonly values: readonly Value[];
}

export const HEADER_BYTES = 100;

const [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF] = [2, 5, 10, 13];
const KINDS = [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF];
/** By serial type. From 12 on, the type itself gives the length. */
const VALUE_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0];

/** Whatever makes no sense on a page is a RangeError, as reading past its end is. */
export class Pages {
  private readonly size: number;
  private readonly count: number;
  private readonly visited = new Set<number>();

  constructor(private readonly descriptor: number) {
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(descriptor, header, 0, HEADER_BYTES, 0);
    this.size = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
    this.count = Math.floor(fstatSync(descriptor).size / this.size);
  }

  /** Gives `take` each readable cell of the tree at `root`, and tells whether those were all. A tree is walked once. */
  walk(root: number, take: (cell: Cell) => void): boolean {
    if (this.visited.has(root)) return false;
    this.visited.add(root);
    const { cells, children, isWhole } = this.parse(root);
    for (const cell of cells) take(cell);
    return children.map((child) => this.walk(child, take)).every(Boolean) && isWhole;
  }

  /** The cells of each page that no walk has reached. Foyer zeroes the pages that it frees, so none was deleted. */
  *strays(): Generator<Cell[]> {
    for (let number = 1; number <= this.count; number++) {
      const cells = this.visited.has(number) ? [] : this.parse(number).cells;
      if (cells.length > 0) yield cells;
    }
  }

  private parse(number: number): { cells: Cell[]; children: number[]; isWhole: boolean } {
    const found = { cells: [] as Cell[], children: [] as number[], isWhole: true };
    const attempt = (read: () => void): void => {
      try {
        read();
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        found.isWhole = false;
      }
    };

    attempt(() => {
      const page = this.read(number);
      const start = number === 1 ? HEADER_BYTES : 0;
      const kind = page.readUInt8(start);
      if (!KINDS.includes(kind)) throw new RangeError("No page of a tree");
      const isInterior = kind < INDEX_LEAF;
      const pointers = start + (isInterior ? 12 : 8);
      for (let index = 0; index < page.readUInt16BE(start + 3); index++) {
        const at = page.readUInt16BE(pointers + 2 * index);
        attempt(() => {
          if (at < pointers) throw new RangeError("No cell");
          if (isInterior) found.children.push(page.readUInt32BE(at));
          if (kind !== TABLE_INTERIOR)
            found.cells.push(this.cellAt(page, isInterior ? at + 4 : at, kind === TABLE_LEAF));
        });
      }
      if (isInterior) found.children.push(page.readUInt32BE(start + 8));
    });
    return found;
  }

  private cellAt(page: Buffer, at: number, hasRowid: boolean): Cell {
    const [length, afterLength] = varint(page, at);
    const [rowid, start] = hasRowid ? varint(page, afterLength) : [null, afterLength];
    const bytes = Number(length);
    if (bytes > this.count * this.size) throw new RangeError("A row larger than its file");

    // How much of a row is on its own page. The rest is in a chain of overflow pages.
    const most = hasRowid ? this.size - 35 : Math.floor(((this.size - 12) * 64) / 255) - 23;
    const least = Math.floor(((this.size - 12) * 32) / 255) - 23;
    const spare = least + ((bytes - least) % (this.size - 4));
    const local = bytes <= most ? bytes : spare <= most ? spare : least;
    const pieces = [page.subarray(start, start + local)];
    let next = bytes > local ? page.readUInt32BE(start + local) : 0;
    for (let filled = local; filled < bytes; filled += this.size - 4) {
      const overflow = this.read(next);
      pieces.push(overflow.subarray(4));
      next = overflow.readUInt32BE(0);
    }
    return { rowid, values: valuesOf(Buffer.concat(pieces).subarray(0, bytes)) };
  }

  private read(number: number): Buffer {
    if (number < 1 || number > this.count) throw new RangeError("No such page");
    const page = Buffer.allocUnsafe(this.size);
    readSync(this.descriptor, page, 0, this.size, (number - 1) * this.size);
    return page;
  }
}

function valuesOf(record: Buffer): Value[] {
  const values: Value[] = [];
  const [headerBytes, firstType] = varint(record, 0);
  let position = Number(headerBytes);
  for (let at = firstType; at < headerBytes; ) {
    const [serial, next] = varint(record, at);
    const type = Number(serial);
    const bytes = VALUE_BYTES[type] ?? Math.floor((type - 12) / 2);
    if (bytes < 0) throw new RangeError("No such type");
    values.push(decode(type, record.subarray(position, position + bytes)));
    position += bytes;
    at = next;
  }
  if (values.length === 0 || position !== record.length) throw new RangeError("A row of the wrong length");
  return values;
}

function decode(type: number, bytes: Buffer): Value {
  if (type === 0) return null;
  if (type <= 5) return BigInt(bytes.readIntBE(0, VALUE_BYTES[type] ?? 0));
  if (type === 6) return bytes.readBigInt64BE();
  if (type === 7) return bytes.readDoubleBE();
  if (type <= 9) return BigInt(type - 8);
  return type % 2 === 0 ? bytes : bytes.toString();
}

function varint(bytes: Buffer, start: number): [value: bigint, end: number] {
  let value = 0n;
  for (let at = start; at < start + 8; at++) {
    const byte = bytes.readUInt8(at);
    value = (value << 7n) | BigInt(byte & 0x7f);
    if (byte < 0x80) return [value, at + 1];
  }
  return [BigInt.asIntN(64, (value << 8n) | BigInt(bytes.readUInt8(start + 8))), start + 9];
}
