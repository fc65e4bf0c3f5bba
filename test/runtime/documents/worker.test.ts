import { truncateSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { DocumentWorker } from "../../../runtime/capabilities/documents/worker/worker.ts";
import { systemClock } from "../../../runtime/core/clock.ts";
import { wordFile } from "../../support/documents.ts";
import { scratchHome } from "../../support/home.ts";
import { put } from "../../support/workshop.ts";

const NEVER = new AbortController().signal;

function folderWith(name: string, content: string | Buffer, size?: number): string {
  const { root, remove } = scratchHome();
  onTestFinished(remove);
  const path = put(root, name, content);
  if (size) truncateSync(path, size);
  return root;
}

test("a file over the limit of size is refused unread", async () => {
  const root = folderWith("a.pdf", "%PDF-1.7", 101 * 2 ** 20);
  const reading = new DocumentWorker(systemClock).read(root, "a.pdf", { name: "a.pdf" }, NEVER);
  await expect(reading).rejects.toThrow("it has 101 MB, and documents are read up to 100 MB");
});

test("the limit of memory holds for buffers, which the heap's limit does not bound", async () => {
  const root = folderWith("a.pdf", "%PDF-1.7", 99 * 2 ** 20);
  const worker = new DocumentWorker(systemClock, { seconds: 60, megabytes: 150 });
  await expect(worker.read(root, "a.pdf", { name: "a.pdf" }, NEVER)).rejects.toThrow(
    "more than 150 MB of memory",
  );
});

test("jobs that run out of time or are stopped make way for the next", async () => {
  const root = folderWith("a.docx", wordFile("<w:p><w:r><w:t>hello</w:t></w:r></w:p>"));
  const deadlines: (() => void)[] = [];
  const clock = {
    now: Date.now,
    after: (_ms: number, action: () => void) => deadlines.push(action) && (() => {}),
  };
  const worker = new DocumentWorker(clock);
  const read = (signal: AbortSignal) => worker.read(root, "a.docx", { name: "a.docx" }, signal);
  const stop = new AbortController();

  const ends = Promise.allSettled([read(NEVER), read(stop.signal), read(NEVER)]);
  expect(deadlines, "two run at once").toHaveLength(2);
  deadlines[0]();
  stop.abort();
  expect(await ends).toMatchObject([
    { reason: { message: expect.stringContaining("more than 60 seconds") } },
    { status: "rejected" },
    { value: { text: "hello" } },
  ]);
});
