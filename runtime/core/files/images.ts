import { closeSync, fstatSync } from "node:fs";
import type { ImageContent } from "../agents/agent.ts";
import { Refusal } from "../errors.ts";
import { readHead } from "../text.ts";
import { openInside } from "./confined.ts";
import { anyImageTypeOf, imageTypeOf } from "./media-types.ts";
import { type FileAt, type ScaledCopies, versionOf } from "./scaled-copies.ts";

/** Gives a small, upright JPEG or PNG, or rejects with a `Refusal` that names the cause and the remedy. */
export type ScaleImage = (file: FileAt, signal: AbortSignal) => Promise<Uint8Array>;

const MAX_ICON_BYTES = 16 * 1024;
/** Kept in place of a copy, so that a bad image in a transcript is not tried again at every step. */
const FAILED = new Uint8Array();

interface Lookup {
  readonly version: string;
  /** Undefined when it has yet to be scaled. */
  readonly bytes: Buffer | undefined;
}

/** Images as models are sent them. Each version of a file is scaled once. */
export class Images {
  constructor(
    private readonly copies: ScaledCopies,
    private readonly scale: ScaleImage,
  ) {}

  /** Makes an image ready for `read`, and gives its version. Rejects with the reason why it cannot be shown. */
  async prepare(file: FileAt, signal: AbortSignal): Promise<string> {
    const { version, bytes } = await this.lookUp(file);
    if (!bytes?.length) await this.makeCopy(file, version, signal);
    return version;
  }

  /** Undefined when it is gone or cannot be shown, or is no longer the version that is wanted. */
  async read(file: FileAt, signal: AbortSignal, wanted?: string): Promise<ImageContent | undefined> {
    try {
      const found = await this.lookUp(file);
      if (wanted && wanted !== found.version) return undefined;
      const bytes = found.bytes ?? (await this.makeCopy(file, found.version, signal));
      const mediaType = imageTypeOf(bytes);
      return mediaType ? { mediaType, bytes } : undefined;
    } catch (error) {
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  private async lookUp(file: FileAt): Promise<Lookup> {
    const { isPlainIcon } = await import("./png.ts");
    const descriptor = openInside(file.root, file.relative);
    try {
      const version = versionOf(fstatSync(descriptor, { bigint: true }));
      const { bytes, whole } = readHead(descriptor, MAX_ICON_BYTES);
      if (!anyImageTypeOf(bytes)) throw new Refusal("it is no longer an image");
      return { version, bytes: whole && isPlainIcon(bytes) ? bytes : this.copies.get(file, version) };
    } finally {
      closeSync(descriptor);
    }
  }

  private async makeCopy(file: FileAt, version: string, signal: AbortSignal): Promise<Buffer> {
    const scaled = await this.scale(file, signal).catch((error: unknown) => {
      if (error instanceof Refusal && !signal.aborted) this.copies.put(file, version, FAILED);
      throw error;
    });
    this.copies.put(file, version, scaled);
    const kept = this.copies.get(file, version);
    if (!kept) throw new Refusal("it was changed or deleted while it was read");
    return kept;
  }
}
