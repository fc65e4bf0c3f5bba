/** What can be told of a PNG without an image library. */
import { crc32, inflateSync } from "node:zlib";

const MAX_ICON_SIDE = 128;
/** Bytes a pixel, by colour type. */
const PIXEL_BYTES: Readonly<Record<number, number>> = { 2: 3, 6: 4 };

interface Chunk {
  readonly type: string;
  readonly data: Buffer;
}

/** The chunks before IEND. Undefined when the file is cut short, or its pixels do not match their checksums. */
export function chunksOf(png: Buffer): Chunk[] | undefined {
  const chunks: Chunk[] = [];
  for (let at = 8; at + 12 <= png.length; ) {
    const end = at + 8 + png.readUInt32BE(at);
    const type = png.toString("latin1", at + 4, at + 8);
    if (end + 4 > png.length) return undefined;
    if (type.startsWith("I") && crc32(png.subarray(at + 4, end)) !== png.readUInt32BE(end)) return undefined;
    if (type === "IEND") return chunks;
    chunks.push({ type, data: png.subarray(at + 8, end) });
    at = end + 4;
  }
  return undefined;
}

/** Whether it is a tiny, valid PNG without metadata. Such an image needs no worker process. */
export function isPlainIcon(bytes: Buffer): boolean {
  const [header, ...rest] = (bytes.toString("latin1", 0, 8) === "\x89PNG\r\n\x1a\n" && chunksOf(bytes)) || [];
  if (header?.type !== "IHDR" || header.data.length !== 13) return false;
  const [width, height] = [header.data.readUInt32BE(0), header.data.readUInt32BE(4)];
  const [depth, colourType = 0, ...methods] = header.data.subarray(8);
  const pixelBytes = PIXEL_BYTES[colourType];
  if (!pixelBytes || depth !== 8 || methods.some(Boolean) || rest.some(({ type }) => type !== "IDAT"))
    return false;
  if ([width, height].some((side) => side < 1 || side > MAX_ICON_SIDE)) return false;

  // Each row begins with the number of one of five filters.
  const rowBytes = 1 + width * pixelBytes;
  try {
    const rows = inflateSync(Buffer.concat(rest.map(({ data }) => data)), {
      maxOutputLength: rowBytes * height,
    });
    return rows.length === rowBytes * height && rows.every((byte, at) => at % rowBytes > 0 || byte < 5);
  } catch {
    return false;
  }
}
