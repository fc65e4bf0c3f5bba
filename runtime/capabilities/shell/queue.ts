import { unlessAborted, within } from "../../core/async.ts";
import type { Clock } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import { isWithin } from "../../core/files/paths.ts";
import type { Access } from "./access.ts";

interface Place {
  readonly access: readonly Access[];
  readonly left: Promise<void>;
}

/** Keeps a command from swapping a path for a link between another's check of that path and its mounting. */
export class FolderQueue {
  private readonly places = new Set<Place>();

  constructor(private readonly clock: Clock) {}

  /** Resolves when the earlier commands that clash with this one are done. Call the result to leave. */
  async enter(access: readonly Access[], maxWaitMs: number, signal: AbortSignal): Promise<() => void> {
    const ahead = [...this.places].filter((other) => clash(access, other.access));
    const leave = this.join(access);
    if (ahead.length === 0) return leave;

    const cleared = Promise.all(ahead.map(({ left }) => left));
    await within(this.clock, maxWaitMs, unlessAborted(cleared, signal));
    if (!ahead.some((place) => this.places.has(place))) return leave;

    leave();
    signal.throwIfAborted();
    throw new Refusal(
      "The command was not run: others are still writing in the same folder. Try again later.",
    );
  }

  private join(access: readonly Access[]): () => void {
    let announce: () => void;
    const left = new Promise<void>((resolve) => {
      announce = resolve;
    });
    const place = { access, left };
    this.places.add(place);
    return () => {
      this.places.delete(place);
      announce();
    };
  }
}

function clash(ours: readonly Access[], theirs: readonly Access[]): boolean {
  return ours.some((one) => theirs.some((other) => disturbs(one, other) || disturbs(other, one)));
}

function disturbs(writer: Access, other: Access): boolean {
  if (writer.level !== "write" || other.level === "none") return false;
  if (other.folder.root !== writer.folder.root) return isWithin(other.folder.root, writer.folder.root);
  // A folder that is only read has nothing mounted inside it, unless it is the own one.
  return other.level === "write" || other.folder.kind === "own";
}
