import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

/** Playwright is two large files that hold up the chats while they load, so the chats get a turn between them. */
export async function loadBrowser(): Promise<typeof import("./browser.ts")> {
  try {
    createRequire(import.meta.url)("playwright-core/lib/utilsBundle");
  } catch {
    // Another version may be packed differently, and then loads in one go.
  }
  await sleep(1);
  return import("./browser.ts");
}
