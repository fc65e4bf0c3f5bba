import { type Browser, chromium } from "playwright-core";

const ARGUMENTS = [
  "--disable-gpu",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
];

let launched: Promise<Browser> | undefined;

/** One for the whole process, with which it ends. It can look up no name but localhost. */
export function launchChromium(
  executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium",
): Promise<Browser> {
  launched ??= chromium.launch({ executablePath, args: ARGUMENTS, env: {} });
  return launched;
}

export async function closeChromium(): Promise<void> {
  await (await launched)?.close();
}
