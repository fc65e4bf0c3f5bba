import { crc32, deflateSync } from "node:zlib";
import { type Canvas, createCanvas, loadImage } from "@napi-rs/canvas";
import { seeded } from "./random.ts";

const COLOURS = {
  red: [255, 0, 0],
  lime: [0, 255, 0],
  blue: [0, 0, 255],
  yellow: [255, 255, 0],
  white: [255, 255, 255],
  black: [0, 0, 0],
};
export const UPRIGHT = ["red", "lime", "blue", "yellow"];

/** Its quarters have the colours of `UPRIGHT`, in reading order. */
export function quarters(width: number, height: number): Canvas {
  const canvas = createCanvas(width, height);
  const context = canvas.getContext("2d");
  for (const [index, colour] of UPRIGHT.entries()) {
    context.fillStyle = colour;
    context.fillRect(((index % 2) * width) / 2, (Math.floor(index / 2) * height) / 2, width / 2, height / 2);
  }
  return canvas;
}

/** The size of an image or a data URL, and the nearest colour in each of its corners. */
export async function look(source: Buffer | string) {
  const image = await loadImage(source);
  const { width, height } = image;
  const context = createCanvas(width, height).getContext("2d");
  context.drawImage(image, 0, 0);
  const corners = [0, 1, 2, 3].map((index) => {
    const { data } = context.getImageData(
      (index % 2) * (width - 1),
      Math.floor(index / 2) * (height - 1),
      1,
      1,
    );
    return Object.keys(COLOURS).find((name) =>
      COLOURS[name].every((value, at) => Math.abs(value - data[at]) < 64),
    );
  });
  return { width, height, corners };
}

/** Twelve megapixels with detail at every scale and a sensor's grain, so that it compresses as a photo does. */
export function photo(seed: number): Buffer {
  const random = seeded(seed);
  const context = createCanvas(4000, 3000).getContext("2d");
  for (const [width, alpha] of [
    [8, 1],
    [40, 0.3],
    [200, 0.2],
    [700, 0.2],
    [2000, 0.13],
  ]) {
    const layer = createCanvas(width, width * 0.75).getContext("2d");
    const noise = layer.createImageData(width, width * 0.75);
    for (let at = 0; at < noise.data.length; at += 4) {
      const grey = random() * 255;
      for (const channel of [0, 1, 2]) noise.data[at + channel] = width < 100 ? random() * 255 : grey;
      noise.data[at + 3] = 255;
    }
    layer.putImageData(noise, 0, 0);
    context.globalAlpha = alpha;
    context.drawImage(layer.canvas, 0, 0, 4000, 3000);
  }
  return withExif(context.canvas.toBuffer("image/jpeg", 97), 6);
}

/** Gives a JPEG an orientation, and `note` among its EXIF data. */
export function withExif(jpeg: Buffer, orientation: number, note = ""): Buffer {
  const exif = Buffer.from(
    `Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0${String.fromCharCode(orientation)}\0\0\0\0\0\0${note}`,
    "latin1",
  );
  return Buffer.concat([
    jpeg.subarray(0, 2),
    Buffer.from([0xff, 0xe1, 0, exif.length + 2]),
    exif,
    jpeg.subarray(2),
  ]);
}

/** An 8-bit RGB PNG that declares this size, whatever its `rows` hold. */
export function rawPng(
  width: number,
  height: number,
  rows: Buffer,
  extra: Record<string, string> = {},
): Buffer {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from([8, 2, 0, 0, 0])])),
    ...Object.entries(extra).map(([type, text]) => chunk(type, Buffer.from(text))),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
