import { hostname } from "node:os";
import { join } from "node:path";
import type { BrowserWindow, IpcMainInvokeEvent } from "electron";
import { type ClientOptions, FoyerClient } from "../../client/client.ts";
import { Keychain } from "./keychain.ts";
import { type Pairing, type PairingForm, type Problems, pair } from "./pairing.ts";
import { Redirects } from "./redirects.ts";
import { watchApprovals } from "./watcher.ts";
import { type ElectronApi, isCompanion, openIsolated, openMainWindow } from "./windows.ts";
import { languageOf, type Words, wordsFor } from "./words.ts";

interface Paired extends Pairing {
  readonly client: FoyerClient;
  readonly redirects: Redirects;
  readonly watching: AbortController;
}

/** Joins the parts to Electron, which is passed in. Make it once the app is ready. `folder` holds the built files. */
export class Desktop {
  private readonly words: Words;
  private readonly keychain: Keychain;
  private readonly clientOptions: Omit<ClientOptions, "url" | "token">;
  private readonly showCount: (waiting: number | undefined) => void;
  private window: BrowserWindow | undefined;
  private paired: Paired | undefined;
  private isStranded = false;

  constructor(
    private readonly electron: ElectronApi,
    private readonly folder: string,
  ) {
    const { app, net, safeStorage } = electron;
    this.words = wordsFor(app.getLocale());
    this.keychain = new Keychain(join(app.getPath("userData"), "pairing"), safeStorage);
    // Chromium's own, so that the system's certificates and proxy hold as they do in the window.
    this.clientOptions = {
      language: languageOf(app.getLocale()),
      fetch: (url, init) => net.fetch(url, init),
    };
    this.showCount = openTray(electron, folder, this.words, {
      open: () => this.show(),
      unpair: () => this.signOut(),
    });
  }

  start(): void {
    // It goes on in the tray when its window is closed.
    this.electron.app.on("window-all-closed", () => {});
    this.electron.app.on("activate", () => this.show()).on("second-instance", () => this.show());
    this.answerPages();
    this.use(this.keychain.load());
    this.show();
  }

  private show(screen = ""): void {
    const isNew = !this.window;
    this.window ??= this.openWindow();
    if (isNew || screen) this.load(screen);
    this.window.show();
  }

  private openWindow(): BrowserWindow {
    const window = openMainWindow(this.electron, join(this.folder, "preload.cjs"), () => this.paired?.url);
    // While Foyer is down a reverse proxy answers in its place, and Electron takes that page for a success.
    window.webContents.on("did-navigate", (_event, _url, status) => {
      if (status >= 400) this.showForm();
    });
    return window.on("closed", () => {
      this.window = undefined;
    });
  }

  private load(screen = ""): void {
    if (!this.paired) {
      this.showForm();
      return;
    }
    this.isStranded = false;
    this.window?.loadURL(`${this.paired.url}/#/${screen}`).catch((error: { code?: string }) => {
      // Aborted means that another load has taken its place.
      if (error.code !== "ERR_ABORTED") this.showForm();
    });
  }

  /** While it is paired, the form only stands in until the gateway is heard again. */
  private showForm(): void {
    this.isStranded = this.paired !== undefined;
    void this.window?.loadFile(join(this.folder, "pairing.html"), { hash: this.paired && "retrying" });
  }

  private use(pairing: Pairing | undefined): void {
    this.paired?.watching.abort();
    this.paired?.redirects.close();
    this.paired = undefined;
    this.showCount(undefined);
    if (!pairing) return;

    const client = new FoyerClient({ ...this.clientOptions, ...pairing });
    this.paired = {
      ...pairing,
      client,
      redirects: new Redirects(client, this.words),
      watching: new AbortController(),
    };
    const count = (waiting: number | undefined): void => {
      this.showCount(waiting);
      if (this.isStranded && waiting !== undefined) this.load();
    };
    const notify = (title: string, body: string) => this.notify(`${this.words.waiting}: ${title}`, body);
    void watchApprovals(
      client,
      { count, notify, signedOut: () => this.unpair() },
      this.paired.watching.signal,
    );
  }

  private notify(title: string, body: string): () => void {
    const notification = new this.electron.Notification({ title, body }).on("click", () =>
      this.show("approvals"),
    );
    notification.show();
    return () => notification.close();
  }

  private async pair(form: PairingForm): Promise<Problems> {
    const pairing = await pair(form, `Foyer · ${hostname()}`, this.clientOptions, this.words);
    if ("problems" in pairing) return pairing.problems;
    if (!this.keychain.save(pairing)) this.notify("Foyer", this.words.notKept);
    this.use(pairing);
    this.load();
    return {};
  }

  /** A gateway that cannot be reached keeps the device on its list, though the token is gone from here. */
  private signOut(): void {
    const client = this.paired?.client;
    client
      ?.call("whoAmI", {})
      .then(({ device_id }) => client.call("revokeDevice", { id: device_id ?? 0 }))
      .catch(() => {});
    this.unpair();
  }

  private unpair(): void {
    this.keychain.forget();
    this.use(undefined);
    this.load();
  }

  /** Each page gets only its own calls, and a frame inside one gets none. */
  private answerPages(): void {
    const { ipcMain } = this.electron;
    const pageOf = ({ senderFrame }: IpcMainInvokeEvent): string =>
      senderFrame && senderFrame === this.window?.webContents.mainFrame ? senderFrame.url : "";
    const answerCompanion = (name: string, answer: (paired: Paired, input: unknown) => unknown): void =>
      ipcMain.handle(name, (event, input: unknown) => {
        if (!this.paired || !isCompanion(pageOf(event), this.paired.url))
          throw new Error("That is for the companion.");
        return answer(this.paired, input);
      });

    answerCompanion("token", ({ token }) => token);
    answerCompanion("unpair", () => this.unpair());
    answerCompanion("catchRedirect", ({ redirects }) => redirects.listen());
    answerCompanion("openIsolated", (_, address) => openIsolated(this.electron, String(address)));
    ipcMain.handle("pair", (event, address: unknown, code: unknown) => {
      if (!pageOf(event).startsWith("file:")) throw new Error("That is for the pairing form.");
      return this.pair({ address: String(address), code: String(code) });
    });
  }
}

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
