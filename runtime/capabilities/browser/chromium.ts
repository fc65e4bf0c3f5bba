/** Starts Chromium so that its only way out is Foyer's proxy. */
import { mkdir, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { BrowserContext } from "playwright-core";
import { SECOND_MS } from "../../core/clock.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import { VIEWPORT } from "./input.ts";
import { findChromium } from "./program.ts";
import { NOWHERE } from "./proxy.ts";
import type { BrowserDeps } from "./settings.ts";

const START_MS = 30 * SECOND_MS;

const FLAGS = [
  // Loopback would bypass a proxy otherwise. No name is looked up but by the proxy, and nothing goes over UDP.
  "--proxy-bypass-list=<-loopback>",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--disable-quic",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  // Playwright turns background networking off, and these services call Google all the same.
  `--component-updater=url-source=https://${NOWHERE}`,
  ...["gaia-url", "autofill-server-url", "gcm-checkin-url", "gcm-registration-url", "gcm-mcs-endpoint"].map(
    (flag) => `--${flag}=https://${NOWHERE}`,
  ),
  // This is what keeps session cookies. The tabs that it would bring back are removed first.
  "--restore-last-session",
  // Or a snapshot would wait for the frames that nobody has scrolled to.
  "--disable-lazy-loading",
  "--disable-auto-reload",
  "--disk-cache-size=50000000",
  "--disable-gpu",
];

const PREFERENCES = {
  credentials_enable_service: false,
  profile: { password_manager_leak_detection: false },
  autofill: { profile_enabled: false, credit_card_enabled: false },
  safebrowsing: { enabled: false },
  translate: { enabled: false },
  alternate_error_pages: { enabled: false },
  // No page is fetched ahead of a click.
  net: { network_prediction_options: 2 },
  plugins: { always_open_pdf_externally: true },
};

/** Where downloads lie while they arrive. */
export function incomingFolder(folder: string): string {
  return join(folder, "incoming");
}

/** It is driven over a pipe, so no port is open to others, and it exits by itself when Foyer is killed. */
export async function launchChromium(
  folder: string,
  proxyPort: number,
  { path, settings }: BrowserDeps,
): Promise<BrowserContext> {
  const { browser, timezone } = settings();
  const program = findChromium(browser.command, path);
  if (program instanceof Refusal) throw program;

  // An `import` would also scan its megabytes of source for names to export.
  const { chromium }: typeof import("playwright-core") = createRequire(import.meta.url)("playwright-core");
  const profile = join(folder, "profile");
  await prepare(profile, incomingFolder(folder));
  try {
    return await chromium.launchPersistentContext(profile, {
      executablePath: program,
      args: [`--proxy-server=socks5://127.0.0.1:${proxyPort}`, ...FLAGS],
      env: { PATH: path, HOME: folder, LANG: "C.UTF-8", TZ: timezone },
      chromiumSandbox: browser.sandbox && process.getuid?.() !== 0,
      viewport: VIEWPORT,
      artifactsDir: incomingFolder(folder),
      timeout: START_MS,
      // Foyer closes it in its own time.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    throw new Refusal(whyNotStarted(program, messageOf(error)));
  }
}

/** One Foyer has a home to itself, so a lock that is found here is a stale one. */
async function prepare(profile: string, incoming: string): Promise<void> {
  const stale = [incoming, join(profile, "SingletonLock"), join(profile, "Default", "Sessions")];
  for (const path of stale) await rm(path, { recursive: true, force: true });
  for (const path of [incoming, join(profile, "Default")])
    await mkdir(path, { recursive: true, mode: 0o700 });
  await writeFile(join(profile, "Default", "Preferences"), JSON.stringify(PREFERENCES));
}

function whyNotStarted(program: string, log: string): string {
  if (/sandboxing failed|No usable sandbox|SUID sandbox|new namespace/i.test(log)) {
    return (
      "Chromium cannot start its sandbox here. An owner can allow it user namespaces (on Debian: apt install chromium-sandbox), " +
      "or set `browser: { sandbox: false }` in foyer.yaml to do without that protection."
    );
  }
  const cause = /\[err\] (.+)/.exec(log)?.[1] ?? log.split("\n")[0] ?? "";
  return `${program} did not start (${shorten(cause, 300)}). An owner can repair it, or name another Chromium as browser.command in foyer.yaml.`;
}
