import { unlessAborted, within } from "../../core/async.ts";
import type { Clock } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import { isWithin } from "../../core/files/paths.ts";
import type { Access } from "./access.ts";

/** The folders that a command is to have. */
export interface Claim {
  readonly access: readonly Access[];
  /** The mount points in its own folder, which it cannot rename or replace. */
  readonly reserved: readonly string[];
  /** It runs too long for others to wait for it. */
  readonly isJob: boolean;
}

interface Entry extends Claim {
  readonly left: Promise<void>;
}

/** Keeps a command from swapping a path for a link between another's check of that path and its mounting. */
export class FolderQueue {
  private readonly entries = new Set<Entry>();

  constructor(private readonly clock: Clock) {}

  /** A folder that a job is using becomes read-only, since nothing has to be mounted inside it then. */
  besideJobs(access: readonly Access[]): Access[] {
    const held = [...this.entries].filter(({ isJob }) => isJob).flatMap((job) => job.access);
    return access.map((one) =>
      one.level === "write" && clash([one], held) ? { ...one, level: "read" } : one,
    );
  }

  /** Resolves when the earlier commands that conflict with this one are done. Call the result to release the folders. */
  async enter(claim: Claim, maxWaitMs: number, signal: AbortSignal): Promise<() => void> {
    const ahead = [...this.entries].filter((other) => hasToWait(claim, other));
    if (ahead.some(({ isJob }) => isJob))
      throw new Refusal(
        "The command was not run: a job is writing in the same folder. Wait for it, or cancel it.",
      );
    const leave = this.join(claim);
    if (ahead.length === 0) return leave;

    const cleared = Promise.all(ahead.map(({ left }) => left));
    await within(this.clock, maxWaitMs, unlessAborted(cleared, signal));
    if (!ahead.some((place) => this.entries.has(place))) return leave;
    leave();
    signal.throwIfAborted();
    throw new Refusal(
      "The command was not run: others are still writing in the same folder. Try again later.",
    );
  }

  private join(claim: Claim): () => void {
    let announce: () => void;
    const left = new Promise<void>((resolve) => {
      announce = resolve;
    });
    const place = { ...claim, left };
    this.entries.add(place);
    return () => {
      this.entries.delete(place);
      announce();
    };
  }
}

function hasToWait(ours: Claim, theirs: Claim): boolean {
  const keepsMountPoints = theirs.isJob && ours.reserved.every((name) => theirs.reserved.includes(name));
  const isSafe = ({ folder, level }: Access): boolean =>
    keepsMountPoints &&
    level === "read" &&
    folder.kind === "own" &&
    folder.root === theirs.access[0]?.folder.root;
  return clash(
    ours.access.filter((one) => !isSafe(one)),
    theirs.access,
  );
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
