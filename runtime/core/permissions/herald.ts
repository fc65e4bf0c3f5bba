import type { Words } from "../language/phrase.ts";
import type { Turn } from "../turns/turns.ts";
import type { Approval } from "./approvals.ts";
import type { Standing, Whose } from "./budgets.ts";

/** Puts things to people. Each method is called inside the write that it tells of, so neither is ever without the other. */
export interface Herald {
  /** Shows the card to the accounts that may decide, and gives what the asker is told. */
  asked(approval: Approval, deciders: readonly string[]): Words;
  reminded(approval: Approval, deciders: readonly string[]): void;
  settled(approval: Approval): void;
  /** Once a day for each budget, beside the notice that the asker gets. */
  budgetSpent(turn: Turn, whose: Whose): void;
  /** Once a day for each budget of which most is used. */
  budgetLow(turn: Turn, standing: Standing): void;
}
