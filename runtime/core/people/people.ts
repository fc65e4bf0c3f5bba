import type { Role, Roster } from "../settings.ts";
import type { Store } from "../store/store.ts";

/** A person on one platform. The address is who they are; the name is only what they call themselves. */
export interface Account {
  readonly address: string;
  readonly personId: number;
  readonly name: string;
}

export class People {
  constructor(
    private readonly store: Store,
    private readonly roster: () => Roster,
  ) {}

  find(address: string): Account | undefined {
    return this.store.get(
      "SELECT address, person_id AS personId, name FROM accounts WHERE address = ?",
      address,
    );
  }

  /** Never empty for someone who has asked for something. */
  accountsOf(personId: number): Account[] {
    return this.store.all(
      "SELECT address, person_id AS personId, name FROM accounts WHERE person_id = ?",
      personId,
    );
  }

  /** Records an account and its current name. Being known grants nothing. */
  meet(address: string, name: string): Account {
    const known = this.find(address);
    if (known?.name === name) return known;

    const personId = known?.personId ?? this.store.run("INSERT INTO people DEFAULT VALUES").id;
    this.store.run(
      `INSERT INTO accounts (address, person_id, name) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET name = excluded.name`,
      address,
      personId,
      name,
    );
    return { address, personId, name };
  }

  /** The higher of what the configuration and the store say. No role makes a stranger, or a guest in a group. */
  roleOf(address: string): Role | undefined {
    const granted = this.store.get<{ role: Role | null }>(
      "SELECT role FROM accounts JOIN people ON people.id = person_id WHERE address = ?",
      address,
    );
    const roles = [granted?.role, this.roster().accounts.get(address)];
    if (roles.includes("owner")) return "owner";
    return roles.includes("member") || this.roster().isOpenTo(address) ? "member" : undefined;
  }

  setRole(personId: number, role: Role | null): void {
    this.store.run("UPDATE people SET role = ? WHERE id = ?", role, personId);
  }

  /** The accounts of the owners and members who are named one by one. */
  admitted(): string[] {
    const granted = this.store.all<{ address: string }>(
      "SELECT address FROM accounts JOIN people ON people.id = person_id WHERE role IS NOT NULL",
    );
    return [...new Set([...this.roster().accounts.keys(), ...granted.map((row) => row.address)])].sort();
  }

  /** Everyone whose messages in a chat were kept. */
  heardIn(chatId: number): Account[] {
    return this.store.all(
      `SELECT address, person_id AS personId, name FROM accounts
       WHERE person_id IN (SELECT person_id FROM messages WHERE chat_id = ?)`,
      chatId,
    );
  }
}
