/** All that the desktop app gives the page, as `window.foyerShell`. A browser has none. */
export interface ShellBridge {
  token(): Promise<string>;
  /** Forgets the token, and shows the pairing form. */
  unpair(): Promise<void>;
  /** Listens on loopback for the end of a sign-in, and gives the `redirect_uri`. The app passes what arrives to the gateway. */
  catchRedirect(): Promise<string>;
  /** Shows a site in a window that has neither the token nor this bridge. */
  openIsolated(url: string): Promise<void>;
}
