/** Permission is per site, and a site is a host name as `web_fetch` spells it. */
import type { PermissionRequest, Verdict } from "../../core/permissions/request.ts";
import { differsByWww, fetchableUrl } from "../web/url.ts";

export const READ = "browser.read";
export const ACT = "browser.act";

/**
 * What holds for a site while someone uses the browser. Only an allowed site is opened or read. One that would
 * be asked may still serve a page its pictures and scripts, if it is public. A denied one gets no request at all.
 */
export type SiteCheck = (site: string) => Verdict;

export function readNeed(site: string): PermissionRequest {
  return { scope: READ, resource: site, reads: true };
}

/** The sites that the gate has let a call through for, and beside them whatever the rules say. */
export function permitFor(granted: readonly string[], rules: SiteCheck): SiteCheck {
  return (site) => {
    const verdict = rules(site);
    const isGranted = granted.some((other) => other === site || differsByWww(other, site));
    return verdict === "ask" && isGranted ? "allow" : verdict;
  };
}

/** An address that may be opened. It keeps its fragment, by which many web apps tell their pages apart. */
export function pageUrl(text: string): URL {
  const url = fetchableUrl(text);
  url.hash = new URL(text).hash;
  return url;
}

/** Undefined for what is no page of the web, such as an empty tab or Chromium's own error page. */
export function siteOf(address: string): string | undefined {
  try {
    return fetchableUrl(new URL(address).origin).hostname;
  } catch {
    return undefined;
  }
}
