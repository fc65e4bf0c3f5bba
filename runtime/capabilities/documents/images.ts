/** Decodes and redraws images, for models and for documents. Only the worker loads this. */
import { type Canvas, createCanvas, Image, type SKRSContext2D } from "@napi-rs/canvas";
import { Refusal } from "../../core/errors.ts";
import { anyImageTypeOf } from "../../core/files/media-types.ts";
import { chunksOf } from "../../core/files/png.ts";
import { grouped } from "../../core/text.ts";
import type { Size } from "./make/blocks.ts";
import { DAMAGED } from "./read/part.ts";

const MAX_MEGAPIXELS = 120;
const UNDECODED: Readonly<Record<string, string>> = { "image/heic": "HEIC", "image/tiff": "TIFF" };

/** Providers scale a larger image down themselves. */
const LONG_SIDE = 1568;
/** For a narrow image. Anthropic refuses a longer side in a request with many images. */
const MAX_SIDE = 2000;
const MAX_SCALED_BYTES = 500_000;
const JPEG_QUALITIES = [75, 55];
const MAX_COLUMNS = 6;
const COLUMN_GAP = 16;

/** For each EXIF orientation, the matrix that turns a unit square upright. */
const UPRIGHT: Readonly<Record<number, [number, number, number, number, number, number]>> = {
  2: [-1, 0, 0, 1, 1, 0],
  3: [-1, 0, 0, -1, 1, 1],
  4: [1, 0, 0, -1, 0, 1],
  5: [0, 1, 1, 0, 0, 0],
  6: [0, 1, -1, 0, 1, 0],
  7: [0, -1, -1, 0, 1, 1],
  8: [0, -1, 1, 0, 0, 1],
};
const ORIENTATION_TAG = 0x112;

/** Its size is the upright one. */
export interface Decoded extends Size {
  /** Draws it upright. Only the pixels are carried over, so a photo's place and time are not. */
  draw(context: SKRSContext2D, left: number, top: number, width: number, height: number): void;
}

/** Of an animation it is the first frame. It may change `bytes`. */
export async function decode(bytes: Buffer): Promise<Decoded> {
  const type = anyImageTypeOf(bytes);
  const chunks = type === "image/png" ? chunksOf(bytes) : [];
  if (!type || !chunks) throw new Refusal(DAMAGED);
  if (UNDECODED[type]) throw new Refusal(`${UNDECODED[type]} images are not read. Ask for it as JPEG or PNG`);
  const exif = type === "image/jpeg" ? exifOf(bytes) : chunks.find((chunk) => chunk.type === "eXIf")?.data;
  const orientation = exif ? takeOrientation(exif) : 1;

  // Setting the source reads the size from the header, and begins to decode on another thread.
  const image = Object.assign(new Image(), { src: bytes });
  const { width, height } = image;
  if (width * height > MAX_MEGAPIXELS * 1e6) {
    throw new Refusal(
      `it has ${grouped(width)} × ${grouped(height)} pixels, and images are read up to ${MAX_MEGAPIXELS} megapixels. Ask for a smaller copy`,
    );
  }
  await image.decode().catch(() => {
    throw new Refusal(DAMAGED);
  });
  if (type === "image/jpeg" && lacksCorner(image)) throw new Refusal(DAMAGED);

  const matrix = UPRIGHT[orientation];
  const isOnSide = matrix?.[0] === 0;
  return {
    ...(isOnSide
      ? { width: image.height, height: image.width }
      : { width: image.width, height: image.height }),
    draw(context, left, top, drawnWidth, drawnHeight) {
      context.setTransform(drawnWidth, 0, 0, drawnHeight, left, top);
      if (matrix) context.transform(...matrix);
      context.imageSmoothingQuality = "high";
      context.drawImage(image, 0, 0, 1, 1);
      context.resetTransform();
    },
  };
}

function exifOf(jpeg: Buffer): Buffer | undefined {
  for (let at = 2; jpeg[at] === 0xff && at + 10 < jpeg.length; at += 2 + jpeg.readUInt16BE(at + 2)) {
    if (jpeg[at + 1] === 0xe1 && jpeg.toString("latin1", at + 4, at + 10) === "Exif\0\0")
      return jpeg.subarray(at + 10);
  }
  return undefined;
}

/**
 * Gives the orientation, and resets it in `exif`. The library would turn a JPEG at its full size, which takes three
 * times the memory, and would not turn a PNG. It is left to turn WebP and AVIF.
 */
function takeOrientation(exif: Buffer): number {
  const view = new DataView(exif.buffer, exif.byteOffset, exif.length);
  const isLittleEndian = exif.toString("latin1", 0, 2) === "II";
  try {
    const directory = view.getUint32(4, isLittleEndian);
    for (let index = 0; index < view.getUint16(directory, isLittleEndian); index++) {
      const entry = directory + 2 + 12 * index;
      if (view.getUint16(entry, isLittleEndian) !== ORIENTATION_TAG) continue;
      const orientation = view.getUint16(entry + 8, isLittleEndian);
      view.setUint16(entry + 8, 1, isLittleEndian);
      return orientation;
    }
  } catch {
    // EXIF data that points past its end does no harm to the pixels.
  }
  return 1;
}

/** What is missing of a JPEG that was cut short comes out transparent. */
function lacksCorner(image: Image): boolean {
  const context = createCanvas(2, 2).getContext("2d");
  for (const x of [0, 1])
    for (const y of [0, 1])
      context.drawImage(image, x * (image.width - 1), y * (image.height - 1), 1, 1, x, y, 1, 1);
  return context.getImageData(0, 0, 2, 2).data.some((value, at) => at % 4 === 3 && value === 0);
}

/** The copy that a model is sent. */
export async function scaleImage(bytes: Buffer): Promise<Uint8Array> {
  const image = await decode(bytes);
  const isPhoto = anyImageTypeOf(bytes) === "image/jpeg";

  for (let shrink = 1; ; shrink *= 0.8) {
    const canvas = laidOut(image, shrink);
    const png = isPhoto ? undefined : await canvas.encode("png");
    if (png && png.length <= MAX_SCALED_BYTES) return png;
    for (const quality of JPEG_QUALITIES) {
      const jpeg = await canvas.encode("jpeg", quality);
      if (jpeg.length <= MAX_SCALED_BYTES) return jpeg;
    }
  }
}

/** Draws on white. A screenshot of a long page would become too narrow to read, so it is cut into columns. */
function laidOut(image: Decoded, shrink: number): Canvas {
  const { width, height } = image;
  const isLongPage = height > 3 * width && height > 1.5 * MAX_SIDE;
  const columns = isLongPage ? Math.min(Math.round(Math.sqrt(height / width)), MAX_COLUMNS) : 1;
  const gaps = (columns - 1) * COLUMN_GAP;
  const side = Math.max(width, height) > 2 * Math.min(width, height) ? MAX_SIDE : LONG_SIDE;
  const scale = shrink * Math.min(1, Math.floor((side - gaps) / columns) / width, (side * columns) / height);

  const [fullWidth, fullHeight] = [Math.round(width * scale) || 1, Math.round(height * scale) || 1];
  const page = createCanvas(fullWidth * columns + gaps, Math.ceil(fullHeight / columns));
  const context = page.getContext("2d");
  context.fillStyle = "gray";
  context.fillRect(0, 0, page.width, page.height);
  context.fillStyle = "white";
  for (let column = 0; column < columns; column++) {
    const left = column * (fullWidth + COLUMN_GAP);
    context.fillRect(left, 0, fullWidth, page.height);
    image.draw(context, left, -column * page.height, fullWidth, fullHeight);
  }
  return page;
}
