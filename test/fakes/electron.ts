import { EventEmitter } from "node:events";

/** As much of Electron as the shell uses. It draws nothing, and records what it is told. */
export function fakeElectron(userData: string, { keyring = "gnome_libsecret", locale = "en-US" } = {}) {
  const seen = { windows: [], notifications: [], opened: [], handlers: new Map(), badge: 0, tray: undefined };

  class BrowserWindow extends EventEmitter {
    webContents = Object.assign(new EventEmitter(), {
      mainFrame: { url: "" },
      setWindowOpenHandler: (handler) => Object.assign(this, { openWindow: handler }),
      session: {
        setPermissionRequestHandler: (handler) => Object.assign(this, { askPermission: handler }),
        setPermissionCheckHandler: (handler) => Object.assign(this, { hasPermission: handler }),
      },
    });

    constructor(readonly options) {
      super();
      seen.windows.push(this);
    }

    get url() {
      return this.webContents.mainFrame.url;
    }

    async loadURL(url) {
      const { status } = await fetch(url, { method: "HEAD" });
      this.webContents.mainFrame.url = url;
      this.webContents.emit("did-navigate", {}, url, status);
    }

    async loadFile(path, { hash }) {
      this.webContents.mainFrame.url = `file://${path}${hash ? `#${hash}` : ""}`;
    }

    show() {}

    /** Whether the page would get there. */
    mayNavigate(url) {
      const event = {
        url,
        isMainFrame: true,
        isAllowed: true,
        preventDefault: () => Object.assign(event, { isAllowed: false }),
      };
      this.webContents.emit("will-navigate", event);
      return event.isAllowed;
    }

    /** A call over the bridge, by default from the page itself. */
    async invoke(name, inputs = [], senderFrame = this.webContents.mainFrame) {
      return seen.handlers.get(name)({ senderFrame }, ...inputs);
    }
  }

  class Notification extends EventEmitter {
    isShown = false;

    constructor(readonly options) {
      super();
      seen.notifications.push(this);
    }

    show() {
      this.isShown = true;
    }

    close() {
      this.isShown = false;
    }
  }

  class Tray extends EventEmitter {
    constructor() {
      super();
      seen.tray = this;
    }

    setImage = (image) => Object.assign(this, { image });
    setTitle = (title) => Object.assign(this, { title });
    setToolTip = (tip) => Object.assign(this, { tip });
    setContextMenu = (menu) => Object.assign(this, { menu });
  }

  const scramble = (bytes: Buffer) => Buffer.from(bytes.map((byte) => byte ^ 0xa5));
  const electron = {
    ...{ BrowserWindow, Notification, Tray },
    app: Object.assign(new EventEmitter(), {
      getLocale: () => locale,
      getPath: () => userData,
      setBadgeCount: (badge) => Object.assign(seen, { badge }),
    }),
    ipcMain: { handle: (name, handler) => seen.handlers.set(name, handler) },
    Menu: { buildFromTemplate: (items) => items },
    nativeImage: { createFromPath: (path) => path },
    net: { fetch },
    shell: { openExternal: async (url) => seen.opened.push(url) },
    safeStorage: {
      isEncryptionAvailable: () => keyring !== "basic_text" || process.platform === "linux",
      getSelectedStorageBackend: () => keyring,
      encryptString(text) {
        if (keyring === "locked") throw new Error("Error while encrypting the text");
        return scramble(Buffer.from(text));
      },
      decryptString: (bytes) => scramble(bytes).toString(),
    },
  };
  return { electron, seen };
}
