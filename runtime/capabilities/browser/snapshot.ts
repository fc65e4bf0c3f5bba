/** A page as its accessibility tree, in which each element that can be acted on has a ref. */
import type { Frame, Locator, Page } from "playwright-core";
import { z } from "zod";
import { SECOND_MS } from "../../core/clock.ts";
import { shorten } from "../../core/text.ts";
import { parseUrl } from "../web/url.ts";
import { hiding, secretFields, secretsIn } from "./secrets.ts";
import { type SiteCheck, siteOf } from "./sites.ts";

export interface Element {
  /** Its role and name. */
  readonly label: string;
  /** That of the frame which holds it. */
  readonly site: string;
}

export interface Snapshot {
  /** It changes whenever the tab loads a page, be it the same one again. */
  readonly identity: string;
  readonly title: string;
  readonly lines: readonly string[];
  readonly elements: ReadonlyMap<string, Element>;
  /** What the page's forms would send. */
  readonly fields: readonly string[];
}

const STATES = ["checked", "disabled", "expanded", "invalid", "level", "pressed", "required", "selected"];
const FIELD_ROLES = /^(textbox|searchbox|spinbutton|slider|combobox|option|checkbox|radio|switch)$/;
const MAX_LINK_LENGTH = 300;
const MAX_INDENT = 20;
const STRAGGLER_MS = 2 * SECOND_MS;

const FACTS = `({
  loadedAt: performance.timeOrigin,
  base: document.baseURI,
  hasEditor: document.querySelector("[contenteditable][role=textbox]") !== null,
})`;
const factsSchema = z.object({ loadedAt: z.number(), base: z.string(), hasEditor: z.boolean() });

const nodeSchema = z.looseObject({
  role: z.string(),
  name: z.string().optional(),
  text: z.string().optional(),
  ref: z.string().optional(),
  url: z.string().optional(),
  placeholder: z.string().optional(),
  baseURI: z.string().optional(),
  cursor: z.string().optional(),
  children: z.array(z.unknown()).default([]),
});
type Node = z.infer<typeof nodeSchema>;

/** Text is kept apart from Foyer's own words until every frame's secrets are known. */
interface Row {
  readonly depth: number;
  readonly node: Node;
  readonly site: string;
  /** The site of a frame that is left out. */
  readonly withheld?: string;
}

export function locatorOf(page: Page, ref: string): Locator {
  return page.locator(`aria-ref=${ref}`);
}

/** Of a page on `site`. A frame from another site is that site's, and is read only where that is allowed. */
export async function takeSnapshot(page: Page, site: string, permit: SiteCheck): Promise<Snapshot> {
  const { loadedAt, base, hasEditor } = factsSchema.parse(await page.evaluate(FACTS));
  // Before and after, since a page may empty a field at any moment.
  const frames = page.frames().filter((frame) => siteOf(frame.url()) === site);
  const secrets = (await Promise.all(frames.map(secretsIn))).flat();
  const tree = z.array(z.unknown()).parse(await treeOf(page));
  secrets.push(...(await secretsIn(page.mainFrame())));
  const rows: Row[] = [];

  async function walk(
    children: readonly unknown[],
    depth: number,
    site: string,
    base: string,
  ): Promise<void> {
    for (const child of children) {
      const node = nodeSchema.parse(typeof child === "string" ? { role: "text", text: child } : child);
      if (node.role !== "iframe") {
        node.url &&= linkFrom(page.url(), node.url, base);
        // The tree has no text for a rich editor.
        if (hasEditor && node.role === "textbox" && node.ref)
          node.text ||= await locatorOf(page, node.ref).innerText();
        if (!isWrapper(node)) rows.push({ depth, node, site });
        await walk(node.children, isWrapper(node) ? depth : depth + 1, site, base);
        continue;
      }
      const frame = node.ref && node.children.length > 0 && (await frameIn(locatorOf(page, node.ref)));
      if (!frame) continue;
      const inner = siteOf(frame.url()) ?? site;
      const withheld = inner === site || permit(inner) === "allow" ? undefined : inner;
      rows.push({ depth, node: { role: "iframe", children: [] }, site, withheld });
      if (withheld) continue;
      secrets.push(...(await secretsIn(frame)));
      await walk(node.children, depth + 1, inner, node.baseURI ?? base);
    }
  }
  await walk(tree, 0, site, base);

  const hide = hiding(secrets);
  const elements = new Map<string, Element>();
  for (const { node, site } of rows)
    if (node.ref) elements.set(node.ref, { label: labelOf(node, hide), site });
  return {
    identity: `${loadedAt} ${page.url()}`,
    title: hide(await page.title()),
    lines: rows.map((row) => "  ".repeat(Math.min(row.depth, MAX_INDENT)) + lineOf(row, hide)),
    elements,
    fields: rows.filter(({ node }) => FIELD_ROLES.test(node.role)).map((row) => lineOf(row, hide)),
  };
}

/** What a picture of the page has to cover: what a snapshot would leave out. */
export async function masksOf(frame: Frame, site: string, permit: SiteCheck): Promise<Locator[]> {
  const masks = [secretFields(frame)];
  for (const holder of await frame.locator("iframe, frame, object, embed").all()) {
    const inner = await frameIn(holder);
    if (!inner?.url()) continue;
    const innerSite = siteOf(inner.url()) ?? site;
    const isShown = innerSite === site || permit(innerSite) === "allow";
    masks.push(...(isShown ? await masksOf(inner, innerSite, permit) : [holder]));
  }
  return masks;
}

/** Playwright waits out its time for a frame that has not arrived, and then answers without it. */
function treeOf(page: Page): Promise<unknown> {
  const take = (timeout?: number): Promise<unknown> => page.ariaSnapshotJSON({ mode: "ai", timeout });
  return page.frames().every((frame) => frame.url()) ? take() : take(STRAGGLER_MS).catch(() => take());
}

/** Whole, or from its first slash where it stays on the page's own site. */
function linkFrom(address: string, link: string, base: string): string {
  const { href = link } = parseUrl(link, parseUrl(base)) ?? {};
  const { origin } = new URL(address);
  return href.startsWith(`${origin}/`) ? href.slice(origin.length) : href;
}

async function frameIn(holder: Locator): Promise<Frame | undefined> {
  const [handle] = await holder.elementHandles().catch(() => []);
  const frame = await handle?.contentFrame();
  await handle?.dispose();
  return frame ?? undefined;
}

/** Most of a page's elements only group others. */
function isWrapper({ role, name, text, cursor }: Node): boolean {
  return (role === "generic" || role === "rowgroup") && !name && !text && !cursor;
}

/** What has no name, such as a clickable `div`, is known by its text. */
function labelOf({ role, name, text, placeholder }: Node, hide: (text: string) => string): string {
  const known = name ?? (FIELD_ROLES.test(role) ? placeholder : text);
  return known ? `${role} ${JSON.stringify(shorten(hide(known), 200))}` : role;
}

function lineOf({ node, withheld }: Row, hide: (text: string) => string): string {
  if (withheld) return `iframe [left out: to see it, call browser_read with frame "${withheld}"]`;
  const { role, name, text, ref, url, placeholder } = node;
  const states = STATES.filter((state) => node[state]).map((state) =>
    node[state] === true ? `[${state}]` : `[${state}=${node[state]}]`,
  );
  const head = [
    role,
    name && JSON.stringify(hide(name)),
    ref && `[ref=${ref}]`,
    ...states,
    placeholder && placeholder !== name && `[placeholder=${JSON.stringify(hide(placeholder))}]`,
    url && `<${shorten(hide(url), MAX_LINK_LENGTH)}>`,
  ];
  return head.filter(Boolean).join(" ") + (text ? `: ${hide(text)}` : "");
}
