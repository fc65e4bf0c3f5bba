import { createHash } from "node:crypto";
import type { Store } from "../../../runtime/core/store/store.ts";

export const PIECE_KINDS = [
  "instructions",
  "skill",
  "integration",
  "api",
  "app",
  "action",
  "trigger",
  "rule",
  "schedule",
  "secret",
] as const;
/** In any state but `installed`, its remaining pieces still have to be removed. */
export const RECIPE_STATES = ["installing", "installed", "removing"] as const;

/** One thing that a recipe has added. */
export interface Piece {
  readonly kind: (typeof PIECE_KINDS)[number];
  readonly name: string;
  /** The hash of its content at install, to detect later changes. */
  readonly hash: string;
  /** A schedule's, once it is saved. */
  readonly id?: number;
  /** The file had the same rule already. */
  readonly hadTwin?: boolean;
}

/** `gone` is what the owner has deleted already. */
export type PieceState = "unchanged" | "changed" | "gone";

export interface Installation {
  readonly workspace: string;
  readonly name: string;
  readonly state: (typeof RECIPE_STATES)[number];
  readonly description: string;
  readonly notes: string | null;
  readonly source: string;
  readonly commit: string | null;
  readonly installedAt: number;
  readonly pieces: readonly Piece[];
}

export function fingerprint(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}

/** Judged by the piece's current content, if it still exists. */
export function standingOf({ hash }: Piece, found: unknown): PieceState {
  if (found === undefined) return "gone";
  return fingerprint(found) === hash ? "unchanged" : "changed";
}

export class Installations {
  constructor(private readonly store: Store) {}

  all(): Installation[] {
    return this.store
      .all<{ record: string }>("SELECT workspace, name, state, record FROM recipes ORDER BY workspace, name")
      .map(({ record, ...row }) => ({ ...JSON.parse(record), ...row }));
  }

  find(workspace: string, name: string): Installation | undefined {
    return this.all().find((known) => known.workspace === workspace && known.name === name);
  }

  put({ workspace, name, state, ...record }: Installation): void {
    const sql = "INSERT OR REPLACE INTO recipes (workspace, name, state, record) VALUES (?, ?, ?, ?)";
    this.store.run(sql, workspace, name, state, JSON.stringify(record));
  }

  forget({ workspace, name }: Installation): void {
    this.store.run("DELETE FROM recipes WHERE workspace = ? AND name = ?", workspace, name);
  }
}
