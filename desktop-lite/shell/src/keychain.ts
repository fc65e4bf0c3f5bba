import { readFileSync, rmSync, writeFileSync } from "node:fs";
import type { SafeStorage } from "electron";
import type { Pairing } from "./pairing.ts";

/**
 * Keeps the pairing in one file, encrypted with a key that the system holds.
 * Electron 46 drops these synchronous calls, so an upgrade has to move to the asynchronous ones.
 */
export class Keychain {
  constructor(
    private readonly path: string,
    private readonly safeStorage: SafeStorage,
  ) {}

  /** One that cannot be read, as after a change of keyring, means pairing again. */
  load(): Pairing | undefined {
    try {
      const { url, token } = JSON.parse(this.safeStorage.decryptString(readFileSync(this.path)));
      return typeof url === "string" && typeof token === "string" ? { url, token } : undefined;
    } catch {
      return undefined;
    }
  }

  /** False if it fails, or where there is no real key: on Linux without a keyring, Electron's is a constant. */
  save(pairing: Pairing): boolean {
    const { safeStorage } = this;
    const isPlain = process.platform === "linux" && safeStorage.getSelectedStorageBackend() === "basic_text";
    if (isPlain || !safeStorage.isEncryptionAvailable()) return false;
    try {
      writeFileSync(this.path, safeStorage.encryptString(JSON.stringify(pairing)), { mode: 0o600 });
      return true;
    } catch {
      return false;
    }
  }

  forget(): void {
    rmSync(this.path, { force: true });
  }
}
