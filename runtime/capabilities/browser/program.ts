import { Refusal } from "../../core/errors.ts";
import { findProgram } from "../shell/process.ts";

const USUAL_COMMANDS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/** The path of the host's Chromium, or else the refusal that names the remedy. */
export function findChromium(command: string | undefined, path: string): string | Refusal {
  for (const name of command ? [command] : USUAL_COMMANDS) {
    const found = findProgram(name, path);
    if (found) return found;
  }
  return new Refusal(
    command
      ? `The browser is off, because there is no program "${command}". An owner can correct browser.command in foyer.yaml.`
      : "The browser is off, because Chromium is not installed. An owner can install it (on Debian: apt install chromium), or give its path as browser.command in foyer.yaml.",
  );
}
