import { EventEmitter } from "node:events";
import type { LocalizedText } from "../language/phrase.ts";
import type { Store } from "../store/store.ts";
import type { Turn } from "./turns.ts";

export const PLAN_STATES = ["todo", "doing", "done"] as const;

export interface PlanStep {
  readonly title: string;
  readonly state: (typeof PLAN_STATES)[number];
}

/** What a task is doing at this moment. All of it is plain text that its whole audience may see. */
export interface Activity {
  /** Such as "reading notes.md". */
  readonly step?: LocalizedText;
  /** What the model last said of its next step. */
  readonly narration?: string;
  /** The last message that steered it. */
  readonly heard?: { readonly author: string; readonly text: string };
}

export interface Draft {
  /** The whole reply so far. */
  readonly reply: string;
  /** The part of it that the present model call has written, and that is not stored yet. */
  readonly unsaved: string;
}

interface ProgressEvents {
  draft: [turn: Turn, reply: string];
  tool: [turn: Turn, name: string];
  /** Its checklist or its activity. */
  changed: [task: number];
}

const MARKS = { todo: "☐", doing: "▶", done: "☑" };

/** A line for each step. */
export function checklistOf(plan: readonly PlanStep[]): string[] {
  return plan.map(({ title, state }) => `${MARKS[state]} ${title}`);
}

/** How far each task has come. Only the checklist is stored, and the rest is for those who watch now. */
export class Progress extends EventEmitter<ProgressEvents> {
  private readonly activities = new Map<number, Activity>();
  private readonly drafts = new Map<number, Draft>();

  constructor(private readonly store: Store) {
    super();
    this.setMaxListeners(0);
  }

  planOf(task: number): PlanStep[] {
    const row = this.store.get<{ plan: string | null }>("SELECT plan FROM turns WHERE id = ?", task);
    return JSON.parse(row?.plan ?? "[]");
  }

  /** Call it inside a write. */
  setPlan(task: number, plan: readonly PlanStep[]): void {
    this.store.run("UPDATE turns SET plan = ? WHERE id = ?", JSON.stringify(plan), task);
    this.store.afterCommit(() => this.emit("changed", task));
  }

  activityOf(task: number): Activity {
    return this.activities.get(task) ?? {};
  }

  update(task: number, change: Activity): void {
    this.activities.set(task, { ...this.activityOf(task), ...change });
    this.emit("changed", task);
  }

  draftOf(turnId: number): Draft | undefined {
    return this.drafts.get(turnId);
  }

  setDraft(turn: Turn, draft: Draft): void {
    this.drafts.set(turn.id, draft);
    this.emit("draft", turn, draft.reply);
  }

  /** Call it when a turn has ended. */
  forget({ id, originId, state }: Turn): void {
    this.drafts.delete(id);
    if (state !== "continued") this.activities.delete(originId);
  }
}
