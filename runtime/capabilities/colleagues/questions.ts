import type { Store } from "../../core/store/store.ts";

/** `spared` is someone who has been asked too often today, and so was not asked. */
export type QuestionState = "open" | "answered" | "declined" | "unreachable" | "spared";

/** One person's part of a wait for answers. */
export interface Question {
  readonly id: number;
  readonly waitId: string;
  readonly personId: number;
  readonly state: QuestionState;
  readonly answer: string | null;
  /** The outbox item that asked it. */
  readonly outboxId: number | null;
}

const SELECT =
  "SELECT id, wait_id AS waitId, person_id AS personId, state, answer, outbox_id AS outboxId FROM questions";

export class Questions {
  constructor(private readonly store: Store) {}

  add(waitId: string, personId: number, state: QuestionState, outboxId: number | null, at: number): void {
    const sql =
      "INSERT INTO questions (wait_id, person_id, state, outbox_id, asked_at) VALUES (?, ?, ?, ?, ?)";
    this.store.run(sql, waitId, personId, state, outboxId, at);
  }

  ofWait(waitId: string): Question[] {
    return this.store.all(`${SELECT} WHERE wait_id = ? ORDER BY id`, waitId);
  }

  /** Those that the person can still answer, or add to. */
  pendingFor(personId: number): Question[] {
    return this.store.all(
      `${SELECT} WHERE person_id = ? AND state != 'spared'
         AND (SELECT state FROM waits WHERE waits.id = wait_id) = 'pending' ORDER BY id`,
      personId,
    );
  }

  ofPost(outboxId: number): Question | undefined {
    return this.store.get(`${SELECT} WHERE outbox_id = ?`, outboxId);
  }

  /** The question that a message of Foyer's put to this person, or reminded them of. */
  askedBy(chatId: number, messageId: string, personId: number): Question | undefined {
    return this.store.get(
      `${SELECT} WHERE person_id = ? AND EXISTS (SELECT 1 FROM outbox
         WHERE outbox.id IN (outbox_id, reminder_id) AND chat_id = ? AND message_id = ?)`,
      personId,
      chatId,
      messageId,
    );
  }

  countSince(personId: number, at: number): number {
    const sql =
      "SELECT count(*) AS count FROM questions WHERE person_id = ? AND asked_at > ? AND state != 'spared'";
    return this.store.one<{ count: number }>(sql, personId, at).count;
  }

  setReminder(id: number, outboxId: number): void {
    this.store.run("UPDATE questions SET reminder_id = ? WHERE id = ?", outboxId, id);
  }

  settle(id: number, state: QuestionState, answer: string | null): void {
    this.store.run("UPDATE questions SET state = ?, answer = ? WHERE id = ?", state, answer, id);
  }
}
