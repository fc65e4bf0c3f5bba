/**
 * A workbook of 100,000 rows and 8 columns is dropped into one chat, while new chats keep asking. What is timed is
 * from the message's arrival to its answer: the download, the parsing of every row, and the model's request.
 */
import { setTimeout as sleep } from "node:timers/promises";
import ExcelJS from "exceljs";
import { KEPT_MS } from "../../runtime/capabilities/documents/worker/worker.ts";
import { seeded } from "../support/random.ts";
import { median } from "./median.ts";
import { setUp } from "./subjects.ts";
import { sentence } from "./text.ts";

const ROWS = 100_000;
const WARM_UP_MESSAGES = 200;
const REST_MS = 12_000;
/** Slower than Telegram's 30 sends a second, so that pacing plays no part. */
const MESSAGE_GAP_MS = 40;

async function largeWorkbook(): Promise<Buffer> {
  const random = seeded(1);
  const book = new ExcelJS.Workbook();
  const sheet = book.addWorksheet("Orders");
  sheet.addRow(["Order", "Day", "Customer", "City", "Count", "Price", "Paid", "Remark"]);
  for (let order = 1; order < ROWS; order++) {
    const day = new Date(Date.UTC(2026, 0, 1 + (order % 365)));
    const price = Math.round(random() * 100_000) / 100;
    sheet.addRow([
      order,
      day,
      `客户 ${order % 5000}`,
      sentence(random, 1, 1),
      order % 17,
      price,
      order % 3 > 0,
      sentence(random, 2, 5),
    ]);
  }
  return Buffer.from(await book.xlsx.writeBuffer());
}

export async function measureDocuments() {
  const file = { name: "orders.xlsx", mediaType: "application/octet-stream", content: await largeWorkbook() };
  const bench = await setUp("foyer");
  const { telegram, model } = bench;
  model.script = ({ question }) => (question.includes("(100,000 rows)") ? "Read." : "You said: hi");
  bench.start();
  // A process grows over its first messages, with or without a workbook.
  for (let count = 0; count < WARM_UP_MESSAGES; count++) await bench.timeReply(bench.newcomer());
  await sleep(REST_MS);
  const beforeMiB = bench.residentMiB();

  const from = bench.newcomer();
  const isRead = () => telegram.messages(telegram.direct(from)).some(({ text }) => text === "Read.");
  const droppedAt = performance.now();
  telegram.say({ from, text: "What is this?", files: [file] });
  const others: number[] = [];
  while (!isRead()) {
    if (performance.now() - droppedAt > 60_000) throw new Error("The workbook was not read.");
    others.push(await bench.timeReply(bench.newcomer()));
    await sleep(MESSAGE_GAP_MS);
  }
  const readMs = performance.now() - droppedAt;

  await sleep(REST_MS);
  const keptMiB = bench.residentMiB();
  await sleep(KEPT_MS);
  const afterMiB = bench.residentMiB();
  await bench.close();
  return { readMs, otherMs: median(others), slowestMs: Math.max(...others), beforeMiB, keptMiB, afterMiB };
}
