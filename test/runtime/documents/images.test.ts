import { readFileSync, truncateSync } from "node:fs";
import { createCanvas } from "@napi-rs/canvas";
import { expect, onTestFinished, test, vi } from "vitest";
import { WorkerLauncher } from "../../../runtime/capabilities/documents/worker/launch.ts";
import { DocumentWorker } from "../../../runtime/capabilities/documents/worker/worker.ts";
import { systemClock } from "../../../runtime/core/clock.ts";
import { isPlainIcon } from "../../../runtime/core/files/png.ts";
import { HOST } from "../../support/documents.ts";
import { scratchHome } from "../../support/home.ts";
import { look, photo, quarters, rawPng, UPRIGHT, withExif } from "../../support/images.ts";
import { png } from "../../support/team.ts";
import { put } from "../../support/workshop.ts";

const fixture = (name: string) => readFileSync(new URL(`../../fixtures/images/${name}`, import.meta.url));

function scaler(worker = new DocumentWorker(systemClock, HOST)) {
  const { root, remove } = scratchHome();
  onTestFinished(remove);
  let count = 0;
  return async (content: Buffer, { size = content.length, signal = new AbortController().signal } = {}) => {
    const relative = `image-${count++}`;
    truncateSync(put(root, relative, content), size);
    return Buffer.from(await worker.scale({ root, relative }, signal));
  };
}

test("all eight EXIF orientations are applied, and the EXIF data is gone, in one process", async () => {
  const scale = scaler();
  const jpeg = quarters(64, 32).toBuffer("image/jpeg");
  const launch = vi.spyOn(WorkerLauncher.prototype, "launch");
  const copies = await Promise.all(
    [1, 2, 3, 4, 5, 6, 7, 8].map((turn) => scale(withExif(jpeg, turn, "52.52N"))),
  );
  expect(launch).toHaveBeenCalledOnce();

  const seen = await Promise.all(copies.map(look));
  expect(seen.map(({ width, corners }) => `${width} ${corners.join(" ")}`)).toEqual([
    "64 red lime blue yellow",
    "64 lime red yellow blue",
    "64 yellow blue lime red",
    "64 blue yellow red lime",
    "32 red blue lime yellow",
    "32 blue red yellow lime",
    "32 yellow lime blue red",
    "32 lime yellow red blue",
  ]);
  expect(copies.filter((copy) => copy.includes("Exif") || copy.includes("52.52N"))).toEqual([]);
});

test("other programs' kinds of image are read", async () => {
  const scale = scaler();
  const seen = (names: string[]) => Promise.all(names.map(async (name) => look(await scale(fixture(name)))));
  const plain = ["cmyk.jpg", "progressive.jpg", "palette.png", "animated.gif", "plain.bmp"];
  expect(await seen(plain)).toEqual(plain.map(() => ({ width: 64, height: 32, corners: UPRIGHT })));
  const turned = ["turned.webp", "turned.avif", "turned.png", "turned-little-endian.jpg"];
  expect(await seen(turned)).toEqual(
    turned.map(() => ({ width: 32, height: 64, corners: ["blue", "red", "yellow", "lime"] })),
  );
  const [grey] = await seen(["grey-16-bit.png"]);
  expect([grey.width, grey.corners[2], grey.corners[3]]).toEqual([64, "black", "white"]);
});

test("a 40 MB photo, and noise that does not compress, come out small and the same each time", async () => {
  const scale = scaler();
  const content = photo(1);
  const noise = Buffer.from(
    Array.from({ length: 1500 * 4501 }, (_, at) => (at % 4501 ? content[at % 4_000_000] : 0)),
  );
  const copies = await Promise.all([
    scale(content, { size: 40e6 }),
    scale(content),
    scale(rawPng(1500, 1500, noise)),
  ]);
  expect(await look(copies[0])).toMatchObject({ width: 1176, height: 1568 });
  expect(copies[0].equals(copies[1])).toBe(true);
  expect(Math.max(...copies.map(({ length }) => length))).toBeLessThanOrEqual(500_000);
});

test("a screenshot stays a PNG, on white, and a long one is set in columns", async () => {
  const scale = scaler();
  const canvases = [
    createCanvas(3000, 2000),
    quarters(1080, 2400),
    quarters(1200, 4800),
    quarters(2, 60_000),
    quarters(60_000, 2),
  ];
  const copies = await Promise.all(canvases.map((canvas) => scale(canvas.toBuffer("image/png"))));
  expect(copies.map((copy) => copy.toString("latin1", 1, 4))).toEqual(copies.map(() => "PNG"));
  expect(await Promise.all(copies.map(look))).toMatchObject([
    { width: 1568, height: 1045, corners: ["white", "white", "white", "white"] },
    { width: 900, height: 2000, corners: UPRIGHT },
    { width: 2000, height: 1984, corners: ["red", "yellow", "red", "yellow"] },
    { height: 2000 },
    { width: 2000, height: 1 },
  ]);
});

test("a bad image is refused with its cause, and the next is scaled", async () => {
  const scale = scaler();
  const jpeg = quarters(800, 600).toBuffer("image/jpeg");
  const whole = quarters(800, 600).toBuffer("image/png");
  const ends = await Promise.allSettled([
    scale(jpeg.subarray(0, jpeg.length / 2)),
    scale(whole.subarray(0, whole.length / 2)),
    scale(Buffer.from(whole).fill(7, 500, 600)),
    scale(Buffer.from("\xff\xd8\xffnothing more", "latin1")),
    scale(rawPng(50_000, 50_000, Buffer.alloc(100))),
    scale(jpeg, { size: 101 * 2 ** 20 }),
    scale(Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic")),
    scale(Buffer.from("II*\0\x08\0\0\0")),
    scale(jpeg),
  ]);
  expect(ends.map((end) => (end.status === "rejected" ? end.reason.message : "scaled"))).toEqual([
    ...Array(4).fill("it is damaged or incomplete. Ask for it again"),
    "it has 50,000 × 50,000 pixels, and images are read up to 120 megapixels. Ask for a smaller copy",
    "it has 101 MB, and images are read up to 100 MB. Ask for a smaller copy",
    "HEIC images are not read. Ask for it as JPEG or PNG",
    "TIFF images are not read. Ask for it as JPEG or PNG",
    "scaled",
  ]);
});

test("the limit of memory holds for pixels", async () => {
  const scale = scaler(new DocumentWorker(systemClock, HOST, { seconds: 60, megabytes: 250 }));
  await expect(scale(rawPng(8000, 8000, Buffer.alloc(8000 * 24_001)))).rejects.toThrow(
    "it needs more than 250 MB of memory. Ask for a smaller copy",
  );
});

test("one image does not wait for another chat's album, and a stopped one makes way", async () => {
  const worker = new DocumentWorker(systemClock, HOST);
  const [album, single] = [scaler(worker), scaler(worker)];
  const jpeg = quarters(64, 32).toBuffer("image/jpeg");
  const stop = new AbortController();
  const order: string[] = [];
  const work = [
    scaler(worker)(jpeg, { signal: stop.signal }).catch(() => order.push("stopped")),
    ...[1, 2, 3, 4].map((number) => album(jpeg).then(() => order.push(`album ${number}`))),
    single(jpeg).then(() => order.push("single")),
  ];
  stop.abort();
  await Promise.all(work);
  expect(order).toEqual(["stopped", "album 1", "album 2", "single", "album 3", "album 4"]);
});

test("only a tiny PNG that is sound and has no metadata goes without the worker", () => {
  const rows = Buffer.alloc(2 * 7);
  expect([png().content, rawPng(2, 2, rows)].map(isPlainIcon)).toEqual([true, true]);
  const others = [
    rawPng(2, 2, rows, { tEXt: "Place\0Berlin" }),
    rawPng(2, 3, rows),
    rawPng(2, 1, rows),
    rawPng(2, 2, Buffer.alloc(14, 9)),
    rawPng(200, 1, Buffer.alloc(601)),
    png().content.subarray(0, 50),
    Buffer.alloc(0),
  ];
  expect(others.map(isPlainIcon)).toEqual(others.map(() => false));
});
