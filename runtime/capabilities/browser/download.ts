import { readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, parse } from "node:path";
import type { Download } from "playwright-core";
import { sleep, within } from "../../core/async.ts";
import { type Clock, SECOND_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import { listInside, writeInside } from "../../core/files/confined.ts";
import { checkRoom } from "../../core/files/disk.ts";
import { safeName } from "../../core/files/paths.ts";
import { grouped, shorten } from "../../core/text.ts";
import { type Browser, ignoreFailure } from "./browser.ts";
import { siteOf } from "./sites.ts";

const FOLDER = "downloads";
const MAX_BYTES = 100 * 1024 * 1024;
const START_MS = 20 * SECOND_MS;
const CHECK_MS = 100;

export interface Destination {
  /** The audience's own folder. */
  readonly root: string;
  readonly clock: Clock;
  mayWrite(path: string): boolean;
}

/** Saves the file that `start` brings about, under a name that nothing has yet. */
export async function download(
  browser: Browser,
  start: () => Promise<unknown>,
  { root, clock, mayWrite }: Destination,
  signal: AbortSignal,
): Promise<string> {
  const { policy } = browser;
  let file: Download | undefined;
  const started = new Promise<void>((resolve) => {
    function onDownload(first: Download): void {
      browser.policy = policy;
      file = first;
      resolve();
    }
    browser.policy = { ...policy, onDownload };
  });

  try {
    const before = browser.page?.url();
    await start();
    await browser.settle(signal);
    // A site may take its time to make a file, but not once it has refused or shown another page.
    if (browser.news.length === 0 && browser.page?.url() === before) await within(clock, START_MS, started);
    if (!file) {
      const advice =
        "No file came. The site may have shown a page instead, such as a sign-in: call browser_read.";
      throw new Refusal([...browser.news, advice].join("\n"));
    }

    // A frame can fetch a file from anywhere, with that site's sign-in.
    const site = siteOf(file.url());
    if (site && policy.permit(site) !== "allow")
      throw new Refusal(
        `The file is on another site, which needs permission of its own: ${shorten(file.url(), 2048)}`,
      );

    const bytes = await received(file, browser.incoming, clock, signal);
    const path = freePath(root, safeName(file.suggestedFilename()));
    if (!mayWrite(path)) throw new Refusal(`Denied: files.write is not allowed on ${path}.`);
    writeInside(root, path, bytes);
    return `Saved as ${path} (${grouped(bytes.length)} bytes). file_send sends it to this chat.`;
  } finally {
    if (browser.policy.onDownload) browser.policy = policy;
    const taken = file;
    if (taken) ignoreFailure(taken.cancel().then(() => taken.delete()));
  }
}

/** A server need not say how much it will send, so the file is watched as it grows. */
async function received(
  file: Download,
  incoming: string,
  clock: Clock,
  signal: AbortSignal,
): Promise<Buffer> {
  let hasEnded = false;
  const ended = file
    .failure()
    .catch(() => "the browser closed")
    .finally(() => {
      hasEnded = true;
    });
  do {
    await Promise.race([ended, sleep(clock, CHECK_MS, signal)]);
    signal.throwIfAborted();
    if (largestIn(incoming) > MAX_BYTES)
      throw new Refusal("The file is larger than 100 MB, so it was not saved.");
    checkRoom(incoming, "The file", 0);
  } while (!hasEnded);

  const failure = await ended;
  if (failure) throw new Refusal(`The download broke off (${failure}). Nothing was saved.`);
  return readFile(await file.path());
}

function largestIn(folder: string): number {
  const sizes = readdirSync(folder).map(
    (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
  );
  return Math.max(0, ...sizes);
}

function freePath(root: string, wanted: string): string {
  const hasFolder = listInside(root, "").some(({ name }) => name === FOLDER);
  const taken = new Set(hasFolder ? listInside(root, FOLDER).map(({ name }) => name.toLowerCase()) : []);
  const { name, ext } = parse(wanted.replace(/^\.+/, "") || "file");
  let free = name + ext;
  for (let count = 2; taken.has(free.toLowerCase()); count++) free = `${name}-${count}${ext}`;
  return `${FOLDER}/${free}`;
}
