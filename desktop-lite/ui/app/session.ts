/** The device's token. A browser keeps it in the origin's own storage, and the desktop app keeps it for the page. */
import type { ShellBridge } from "../../client/bridge.ts";
import { signIn } from "../../client/client.ts";
import { Cell } from "../kit/cell.ts";
import { language } from "../language/t.ts";

declare global {
  interface Window {
    readonly foyerShell?: ShellBridge;
  }
}

export const shell = window.foyerShell;
/** With the path under which a reverse proxy may serve it. */
export const GATEWAY_URL = new URL(".", location.href).href.replace(/\/$/, "");

const KEY = "foyer.token";
const PREFERENCES = ["foyer.language", "foyer.theme"];
const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Mac: "macOS",
  Windows: "Windows",
  Linux: "Linux",
};

export const token = new Cell(shell ? await shell.token() : localStorage.getItem(KEY));

// Other tabs follow a sign-in and a sign-out.
addEventListener("storage", (event) => {
  if (!shell && event.key === KEY) token.set(event.newValue);
});

export async function signInWith(code: string): Promise<void> {
  const secret = await signIn({ url: GATEWAY_URL, language }, { code, device: deviceLabel() });
  localStorage.setItem(KEY, secret);
  token.set(secret);
}

export function forgetToken(): void {
  if (shell) return void shell.unpair();
  localStorage.removeItem(KEY);
  token.set(null);
}

const forgetters: (() => void)[] = [];

/** For a module that holds in memory what it has stored. */
export function onLeavingDevice(forget: () => void): void {
  forgetters.push(forget);
}

/** A deliberate sign-out also removes unsent texts. After a sign-in has only expired, they are kept. */
export function leaveDevice(): void {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith("foyer.") && !PREFERENCES.includes(key)) localStorage.removeItem(key);
  }
  sessionStorage.clear();
  for (const forget of forgetters) forget();
  forgetToken();
}

function deviceLabel(): string {
  const firstIn = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1];
  return [firstIn(BROWSERS) ?? "Browser", firstIn(SYSTEMS)].filter(Boolean).join(" · ");
}
