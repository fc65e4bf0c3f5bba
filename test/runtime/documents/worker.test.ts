import { once } from "node:events";
import { truncateSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { WorkerLauncher } from "../../../runtime/capabilities/documents/worker/launch.ts";
import { DocumentWorker } from "../../../runtime/capabilities/documents/worker/worker.ts";
import { systemClock } from "../../../runtime/core/clock.ts";
import { HOST, wordFile } from "../../support/documents.ts";
import { scratchHome } from "../../support/home.ts";
import { needsSandbox } from "../../support/sandbox.ts";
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
  const reading = new DocumentWorker(systemClock, HOST).read(root, "a.pdf", { name: "a.pdf" }, NEVER);
  await expect(reading).rejects.toThrow("it has 101 MB, and documents are read up to 100 MB");
});

test("the limit of memory holds for buffers, which the heap's limit does not bound", async () => {
  const root = folderWith("a.pdf", "%PDF-1.7", 99 * 2 ** 20);
  const worker = new DocumentWorker(systemClock, HOST, { seconds: 60, megabytes: 150 });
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
  const worker = new DocumentWorker(clock, HOST);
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

/** Runs `body` in the place of the worker's own code, as a parser that was taken over would, and gives what it returns. */
async function asWorker(host: typeof HOST, body: string): Promise<unknown> {
  const script = `(async () => { ${body} })().catch(({ code }) => code).then((seen) => process.send(seen))`;
  const child = await new WorkerLauncher(host).launch(200, { execArgv: ["-e", script] }, NEVER);
  onTestFinished(() => void child.kill("SIGKILL"));
  return (await once(child, "message"))[0];
}

test("in the sandbox the worker has no network, sees nothing of the home and cannot change Foyer", async (context) => {
  await needsSandbox(context);
  const home = folderWith(".env", "KEY=secret");
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const tries = [
    `fs.readFileSync(${JSON.stringify(join(home, ".env"))})`,
    `await events.once(net.connect(${(server.address() as AddressInfo).port}, "127.0.0.1"), "connect")`,
    "fs.accessSync(process.argv[1], fs.constants.W_OK)",
  ];
  const outcomes = (path: string) =>
    Promise.all(tries.map((one) => asWorker({ path, home }, `${one}; return "done"`)));

  expect(await outcomes(HOST.path)).toEqual(["ENOENT", "ECONNREFUSED", "EROFS"]);
  expect(await outcomes(""), "without bubblewrap").toEqual(["done", "done", "done"]);
});

test.for([
  { what: "Foyer", home: process.cwd(), hidden: "README.md" },
  { what: "Node", home: dirname(dirname(process.execPath)), hidden: "share" },
])(
  "$what may be installed inside the home, whose other files stay hidden",
  async ({ what, home, hidden }, context) => {
    await needsSandbox(context);
    // The system's own folders have to stay visible.
    if (what === "Node" && home === "/usr") [home, hidden] = [dirname(process.execPath), "env"];
    const host = { ...HOST, home };
    expect(await asWorker(host, `return fs.existsSync(${JSON.stringify(join(home, hidden))})`)).toBe(false);
    const root = folderWith("a.docx", wordFile("<w:p><w:r><w:t>hello</w:t></w:r></w:p>"));
    const part = await new DocumentWorker(systemClock, host).read(root, "a.docx", { name: "a.docx" }, NEVER);
    expect(part.text).toBe("hello");
  },
);

test("a file is parsed once for all its parts, and again when it has changed", async () => {
  const wordsOf = (word: string) =>
    wordFile(`<w:p><w:r><w:t>${word} and so on</w:t></w:r></w:p>`.repeat(5000), 0);
  const root = folderWith("a.docx", wordsOf("first"));
  const launch = vi.spyOn(WorkerLauncher.prototype, "launch");
  const worker = new DocumentWorker(systemClock, HOST);
  onTestFinished(() => {
    worker.close();
    launch.mockRestore();
  });
  const read = async (offset: number) =>
    (await worker.read(root, "a.docx", { name: "a.docx", offset }, NEVER)).text;

  for (const offset of [0, 20_000, 40_000]) expect(await read(offset)).toContain("first and so on");
  expect(launch).toHaveBeenCalledTimes(1);
  put(root, "a.docx", wordsOf("second"));
  expect(await read(20_000)).toContain("second and so on");
});

test("pages that wait for each other share two processes, and each gets its own text", async () => {
  const worker = new DocumentWorker(systemClock, HOST);
  const launch = vi.spyOn(WorkerLauncher.prototype, "launch");
  const words = ["one", "two", "three", "four", "five"];
  const pages = words.map((word) =>
    worker.run("page", { html: `<p>${word}</p>`, url: "http://a.test/" }, NEVER),
  );
  expect(await Promise.all(pages)).toEqual(words);
  expect(launch).toHaveBeenCalledTimes(2);
});
