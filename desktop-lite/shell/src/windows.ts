/** What a window may load and do. */
import type * as Electron from "electron";

export type ElectronApi = Pick<
  typeof Electron,
  | "app"
  | "BrowserWindow"
  | "ipcMain"
  | "Menu"
  | "nativeImage"
  | "net"
  | "Notification"
  | "safeStorage"
  | "shell"
  | "Tray"
>;

const LOCKED: Electron.WebPreferences = {
  contextIsolation: true,
  sandbox: true,
  nodeIntegration: false,
  webviewTag: false,
};
const ONLY_PERMISSION = "clipboard-sanitized-write";
const SIZE = { width: 1200, height: 820, minWidth: 360, minHeight: 480, autoHideMenuBar: true };

/** Whether an address is the gateway's page itself, and not merely something else that its origin serves. */
export function isCompanion(address: string, gatewayUrl: string | undefined): boolean {
  return gatewayUrl !== undefined && address.split("#")[0] === `${gatewayUrl}/`;
}

/** It goes to nothing but the companion. Links open in the system's browser. */
export function openMainWindow(
  electron: ElectronApi,
  preload: string,
  gatewayUrl: () => string | undefined,
): Electron.BrowserWindow {
  return openLocked(electron, { preload }, (address) => isCompanion(address, gatewayUrl()));
}

/** For a site that refuses to be framed. It has no preload script, and cookies and storage of its own. */
export async function openIsolated(electron: ElectronApi, address: string): Promise<void> {
  if (!isWeb(address)) throw new Error("Only a web address can be opened.");
  const partition = `persist:${encodeURIComponent(new URL(address).origin)}`;
  await openLocked(electron, { partition }, isWeb).loadURL(address);
}

function openLocked(
  { BrowserWindow, shell }: ElectronApi,
  preferences: Electron.WebPreferences,
  mayGoTo: (address: string) => boolean,
): Electron.BrowserWindow {
  const window = new BrowserWindow({ ...SIZE, webPreferences: { ...preferences, ...LOCKED } });
  const { webContents } = window;
  const guard = (event: Electron.Event<{ url: string; isMainFrame: boolean }>): void => {
    if (event.isMainFrame && !mayGoTo(event.url)) event.preventDefault();
  };
  webContents.on("will-navigate", guard).on("will-redirect", guard);
  webContents.setWindowOpenHandler(({ url }) => {
    if (isWeb(url) || url.startsWith("mailto:")) void shell.openExternal(url);
    return { action: "deny" };
  });
  // Most web APIs check before they ask, and Electron passes every check that has no handler.
  webContents.session.setPermissionCheckHandler((_page, permission) => permission === ONLY_PERMISSION);
  webContents.session.setPermissionRequestHandler((_page, permission, answer) =>
    answer(permission === ONLY_PERMISSION),
  );
  return window;
}

function isWeb(address: string): boolean {
  return /^https?:\/\//i.test(address) && URL.canParse(address);
}
