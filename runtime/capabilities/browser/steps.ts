import { createHash } from "node:crypto";
import type { Locator, Page } from "playwright-core";
import { messageOf, Refusal } from "../../core/errors.ts";
import { counted, shorten, sliceWhole } from "../../core/text.ts";
import type { Result } from "../../core/tools/tool.ts";
import type { Browser } from "./browser.ts";
import { causeOf, navigate } from "./navigation.ts";
import { unmark } from "./secrets.ts";
import type { SiteCheck } from "./sites.ts";
import { type Element, locatorOf, masksOf, type Snapshot, takeSnapshot } from "./snapshot.ts";

export { download } from "./download.ts";
export { navigate };

/** Under the size at which a result is itself stored as a file. */
const PART_LENGTH = 16_000;
const MAX_PICTURE_HEIGHT = 7500;

export interface Target extends Element {
  readonly pageSite: string;
  readonly address: string;
  readonly locator: Locator;
  /** The page as it was loaded, the element, and what the forms hold. */
  readonly basis: string;
}

export async function open(browser: Browser, url: URL, signal: AbortSignal): Promise<string> {
  for (const earlier of browser.tabs.slice(0, -1)) await earlier.close();
  const response = await navigate(browser, url, signal);
  if (response && !response.ok()) browser.note(`The site answered with HTTP status ${response.status()}.`);
  return readWhenSettled(browser, signal);
}

export async function readWhenSettled(browser: Browser, signal: AbortSignal): Promise<string> {
  await browser.settle(signal);
  return read(browser, 1, signal);
}

export async function read(browser: Browser, part: number, signal: AbortSignal): Promise<string> {
  const news = (): string[] => browser.news.map((note) => `[${note}]`);
  const snapshot = await look(browser, browser.policy.permit).catch(async () => {
    // If the page navigates while it is read, the read fails.
    await browser.settle(signal);
    return look(browser, browser.policy.permit);
  });
  if (!snapshot) {
    const { site } = browser;
    const state = site
      ? `The browser is on ${site} now, which needs permission: call browser_read.`
      : "No page is open.";
    return [...news(), state].join("\n");
  }

  browser.show(snapshot);
  const parts = partsOf(snapshot.lines);
  if (part > parts.length) throw new Refusal(`The page has only ${counted(parts.length, "part")}.`);
  const more = part < parts.length ? `: browser_read with part ${part + 1} goes on` : "";
  return [
    ...news(),
    `${shorten(snapshot.title, 200) || "(untitled)"} <${shorten(browser.page?.url() ?? "", 500)}>`,
    parts[part - 1] || "(The page shows nothing.)",
    ...(parts.length > 1 ? [`[Part ${part} of ${parts.length}${more}]`] : []),
  ].join("\n");
}

/** The page in use, if it may be read. A service worker can bring a tab to a site without any request. */
function readable({ page, site }: Browser, permit: SiteCheck): { page: Page; site: string } | undefined {
  return page && site && permit(site) === "allow" ? { page, site } : undefined;
}

async function look(browser: Browser, permit: SiteCheck): Promise<Snapshot | undefined> {
  const at = readable(browser, permit);
  if (!at) return undefined;
  const snapshot = await takeSnapshot(at.page, at.site, permit);
  if (browser.site !== at.site) throw new Refusal("The page moved on while it was read. Read it again.");
  return snapshot;
}

function partsOf(lines: readonly string[]): string[] {
  const text = lines.join("\n");
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > PART_LENGTH) {
    const room = sliceWhole(text, start, start + PART_LENGTH);
    const part = room.slice(0, room.lastIndexOf("\n") + 1 || undefined);
    parts.push(part.trimEnd());
    start += part.length;
  }
  return [...parts, text.slice(start)];
}

/** The element that the agent was shown under this ref, if the page still has it. Nothing of this reaches the agent. */
export async function locate(browser: Browser, conversationId: number, ref: string): Promise<Target> {
  const { page, site } = browser;
  const shown = browser.shown.get(conversationId);
  const seen = shown?.elements.get(ref);
  const now =
    seen && (await look(browser, (other) => (other === site || other === seen.site ? "allow" : "ask")));
  const found = now?.elements.get(ref);
  const isSame =
    now?.identity === shown?.identity && found?.label === seen?.label && found?.site === seen?.site;
  if (!page || !site || !now || !found || !isSame)
    throw new Refusal(
      `The page has no ${ref}, or has changed since it was read. Call browser_read, and use a ref from that.`,
    );

  const basis = createHash("sha256")
    .update(JSON.stringify([now.identity, found, now.fields]))
    .digest("hex");
  return { ...found, pageSite: site, address: page.url(), locator: locatorOf(page, ref), basis };
}

export async function click({ locator, label }: Target, signal: AbortSignal): Promise<void> {
  await locator.click({ signal }).catch((error: unknown) => {
    // All that is left then is the wait for a slow site's answer.
    if (!messageOf(error).includes("click action done")) throw failedOn(label, error);
  });
}

export async function type(
  { locator, label }: Target,
  text: string,
  submit: boolean,
  signal: AbortSignal,
): Promise<void> {
  try {
    const isList = await locator.evaluate((element: { localName: string }) => element.localName === "select");
    await (isList ? locator.selectOption(text, { signal }) : locator.fill(text, { signal }));
    await unmark(locator);
    if (submit) await locator.press("Enter", { signal, noWaitAfter: true });
  } catch (error) {
    throw failedOn(label, error);
  }
}

export async function screenshot(browser: Browser, whole: boolean, signal: AbortSignal): Promise<Result> {
  const { permit } = browser.policy;
  const at = readable(browser, permit);
  const content = await at?.page.screenshot({
    fullPage: whole,
    clip: whole ? { x: 0, y: 0, width: MAX_PICTURE_HEIGHT, height: MAX_PICTURE_HEIGHT } : undefined,
    mask: await masksOf(at.page.mainFrame(), at.site, permit),
    maskColor: "#888",
    signal,
  });
  if (!content || browser.site !== at?.site) throw new Refusal("The page has moved on. Try again.");
  return { text: "", files: [{ content, mediaType: "image/png" }] };
}

function failedOn(label: string, error: unknown): Refusal {
  const hindrance =
    /intercepts pointer events|is not (?:visible|enabled|editable)|did not find some options/.exec(
      messageOf(error),
    )?.[0];
  const cause =
    hindrance === "intercepts pointer events" ? "something covers it" : (hindrance ?? causeOf(error));
  return new Refusal(
    `That did not work on the ${label} (${cause}). Call browser_read to see how the page stands.`,
  );
}
