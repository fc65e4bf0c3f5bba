/** For how many days each kind of thing is kept. Infinity is for ever. */
export interface RetentionSettings {
  /** What was said and sent: messages with their attachments, and transcripts. */
  readonly messageDays: number;
  /** The files of attachments alone. */
  readonly attachmentDays: number;
  /** Undo records, and the copies of the database from before upgrades. */
  readonly undoDays: number;
  /** The files in `results/`. */
  readonly resultDays: number;
  /** What was delivered, what schedules did, and receipts. */
  readonly historyDays: number;
  /** The audit log, and decided approvals. */
  readonly auditDays: number;
  readonly usageDays: number;
}
