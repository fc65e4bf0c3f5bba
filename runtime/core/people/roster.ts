export type Role = "owner" | "member";

export type GroupMode = "mention" | "listen";

/** Whom the configuration names. The store adds those who were let in while Foyer ran. */
export interface Roster {
  readonly channels: readonly string[];
  /** The account of whoever holds the home's token. Its name is only a placeholder. */
  readonly homeAccount: string;
  readonly accounts: ReadonlyMap<string, Role>;
  readonly groups: ReadonlyMap<string, { readonly mode: GroupMode; readonly external: boolean }>;
  /** Whether the account is on a channel that admits everyone. */
  isOpenTo(account: string): boolean;
  /** Whether an account or a chat is on a channel that the configuration no longer has. */
  isRemoved(address: string): boolean;
}
