import { readFileSync, rmSync, writeFileSync } from "node:fs";
import type { SafeStorage } from "electron";
import type { Pairing } from "./pairing.ts";

/** Keeps the pairing in one file, encrypted with a key that the system holds. */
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

  /** False, with nothing written, where there is no real key: on Linux without a keyring, Electron's is a constant. */
  save(pairing: Pairing): boolean {
    const { safeStorage } = this;
    const isPlain = process.platform === "linux" && safeStorage.getSelectedStorageBackend() === "basic_text";
    if (isPlain || !safeStorage.isEncryptionAvailable()) return false;
    writeFileSync(this.path, safeStorage.encryptString(JSON.stringify(pairing)), { mode: 0o600 });
    return true;
  }

  forget(): void {
    rmSync(this.path, { force: true });
  }
}
