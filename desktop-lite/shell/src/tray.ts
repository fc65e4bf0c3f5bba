import { join } from "node:path";
import type { ElectronApi } from "./windows.ts";
import type { Words } from "./words.ts";

export interface TrayActions {
  open(): void;
  unpair(): void;
}

/** Gives what shows how many approvals wait, or with undefined that there is no connection. */
export function openTray(
  { app, Menu, nativeImage, Tray }: ElectronApi,
  folder: string,
  words: Words,
  { open, unpair }: TrayActions,
): (waiting: number | undefined) => void {
  const iconOf = (name: string) => nativeImage.createFromPath(join(folder, name));
  const tray = new Tray(iconOf("tray.png")).on("click", open);
  tray.setContextMenu(
    Menu.buildFromTemplate([
      { label: words.open, click: open },
      { label: words.unpair, click: unpair },
      { label: words.quit, role: "quit" },
    ]),
  );

  return (waiting) => {
    // Only macOS shows a title beside the icon, and Windows has no badge count, so the icon itself gets a dot.
    tray.setImage(iconOf(waiting ? "tray-waiting.png" : "tray.png"));
    if (process.platform === "darwin") tray.setTitle(waiting ? String(waiting) : "");
    tray.setToolTip(`Foyer · ${waiting === undefined ? words.offline : `${words.waiting}: ${waiting}`}`);
    app.setBadgeCount(waiting ?? 0);
  };
}
