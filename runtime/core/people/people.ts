import { isDeepStrictEqual } from "node:util";
import { LANGUAGES, type Language } from "../language/phrase.ts";
import { zoneNamed } from "../local-time.ts";
import type { Store } from "../store/store.ts";
import type { IdLedger } from "./id-ledger.ts";
import type { Role, Roster } from "./roster.ts";

/** A person on one platform. The address is who they are; the name is only what they call themselves. */
export interface Account {
  readonly address: string;
  readonly personId: number;
  readonly name: string;
}

/** What a platform says of an account. */
export interface Profile {
  readonly address: string;
  readonly name: string;
  /** Their handle, full name or nickname, where that is not `name`. */
  readonly aliases?: readonly string[];
  readonly timezone?: string;
  /** A tag such as zh-Hans. */
  readonly language?: string;
}

/** Null where nothing is known, and the installation's then applies. */
export interface Locale {
  readonly timezone: string | null;
  readonly language: Language | null;
}

/** Someone whom Foyer has met, or whom the configuration names. */
export interface Person {
  /** The name is empty until the platform has given one, and again after erasing. */
  readonly accounts: readonly { readonly address: string; readonly name: string }[];
  readonly role: Role | undefined;
  readonly timezone: string | null;
  readonly wasTurnedAway: boolean;
}

interface AccountRow {
  readonly address: string;
  readonly personId: number;
  readonly name: string;
  readonly role: Role | null;
  readonly timezone: string | null;
  readonly turnedAway: 0 | 1;
}

/** Someone whose platform has given no name is recorded under their id. One without digits, such as ZhangSan, will do. */
export function isNamed({ address, name }: Pick<Account, "address" | "name">): boolean {
  return name !== "" && !(address.endsWith(`:${name}`) && /\d/.test(name));
}

export class People {
  constructor(
    private readonly store: Store,
    private readonly roster: () => Roster,
    private readonly ids: IdLedger,
    private readonly usualZone: () => string,
  ) {}

  find(address: string): Account | undefined {
    return this.store.get(
      "SELECT address, person_id AS personId, name FROM accounts WHERE address = ?",
      address,
    );
  }

  /** The account that a person is named by: one with a name of their own, if they have any. */
  mainAccountOf(personId: number): Account | undefined {
    const accounts = this.accountsOf(personId);
    return accounts.find((one) => isNamed(one) && one.address !== this.roster().homeAccount) ?? accounts[0];
  }

  nameOf(personId: number): string | undefined {
    return this.mainAccountOf(personId)?.name;
  }

  /** All that the platforms call them. */
  namesOf(personId: number): string[] {
    const sql = "SELECT name || char(10) || coalesce(aliases, '') AS names FROM accounts WHERE person_id = ?";
    const rows = this.store.all<{ names: string }>(sql, personId);
    return [...new Set(rows.flatMap(({ names }) => names.split("\n")))].filter(Boolean);
  }

  /** Never empty for someone who has asked for something. */
  accountsOf(personId: number): Account[] {
    return this.store.all(
      "SELECT address, person_id AS personId, name FROM accounts WHERE person_id = ?",
      personId,
    );
  }

  /** Records an account and its current name. Being known grants nothing. */
  upsert(address: string, name: string): Account {
    const known = this.find(address);
    // An adapter gives the id for a name when its look-up fails.
    if (known && (known.name === name || address.endsWith(`:${name}`))) return known;

    const personId =
      known?.personId ?? this.add(this.ids.formerIdOf(address) ?? this.ids.issue("people", address));
    this.store.run(
      `INSERT INTO accounts (address, person_id, name) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET name = excluded.name`,
      address,
      personId,
      name,
    );
    return { address, personId, name };
  }

  /** What the person has chosen, or else what a platform says of them. */
  localeOf(personId: number): Locale {
    const said = (column: string): string =>
      `coalesce(people.${column}, (SELECT min(${column}) FROM accounts WHERE person_id = people.id)) AS ${column}`;
    const sql = `SELECT ${said("timezone")}, ${said("language")} FROM people WHERE id = ?`;
    return this.store.get<Locale>(sql, personId) ?? { timezone: null, language: null };
  }

  /** Their own time zone, or else the installation's. */
  zoneOf(personId: number): string {
    return this.localeOf(personId).timezone ?? this.usualZone();
  }

  chosenLocaleOf(personId: number): Locale {
    return this.store.one("SELECT timezone, language FROM people WHERE id = ?", personId);
  }

  /** What is left out stays as it is, and null takes a choice back. */
  chooseLocale(personId: number, choice: Partial<Locale>): void {
    const before = this.chosenLocaleOf(personId);
    const { timezone = before.timezone, language = before.language } = choice;
    this.store.run("UPDATE people SET timezone = ?, language = ? WHERE id = ?", timezone, language, personId);
  }

  /** Keeps what a platform says of a known account. What it leaves out stays, and nothing is written without a change. */
  noteProfile(address: string, said: Omit<Profile, "address" | "name">): void {
    const before = this.store.get<Locale & { aliases: string | null }>(
      "SELECT aliases, timezone, language FROM accounts WHERE address = ?",
      address,
    );
    if (!before) return;
    const tag = said.language?.toLowerCase().split("-")[0];
    const isSameZone = !said.timezone || said.timezone === before.timezone;
    const after = {
      aliases: said.aliases?.join("\n") ?? before.aliases,
      timezone: isSameZone ? before.timezone : (zoneNamed(said.timezone) ?? null),
      language: tag ? (LANGUAGES.find((known) => known === tag) ?? null) : before.language,
    };
    if (isDeepStrictEqual(after, before)) return;
    this.store.run(
      "UPDATE accounts SET aliases = @aliases, timezone = @timezone, language = @language WHERE address = @address",
      { ...after, address },
    );
  }

  /** Of these accounts, or of all. */
  profiles(addresses?: readonly string[]): Profile[] {
    const rows = this.store.all<{ address: string; name: string; aliases: string | null }>(
      `SELECT address, name, aliases FROM accounts
       WHERE @addresses IS NULL OR address IN (SELECT value FROM json_each(@addresses))`,
      { addresses: addresses ? JSON.stringify(addresses) : null },
    );
    return rows.map(({ aliases, ...row }) => ({ ...row, aliases: aliases ? aliases.split("\n") : [] }));
  }

  /** The account, and those that are linked to it. */
  linkedWith(address: string): string[] {
    const person = this.find(address);
    return person ? this.accountsOf(person.personId).map((account) => account.address) : [address];
  }

  /**
   * The highest role that the store or the configuration gives to any of the person's accounts. Someone without a role
   * is a stranger, or a guest in a group. An account on a removed channel has no role.
   */
  roleOf(address: string): Role | undefined {
    const roster = this.roster();
    if (roster.isRemoved(address)) return undefined;
    const linked = this.store.all<{ address: string; role: Role | null }>(
      `SELECT address, role FROM accounts JOIN people ON people.id = person_id
       WHERE person_id = (SELECT person_id FROM accounts WHERE address = ?)`,
      address,
    );
    return highestRole(linked[0]?.role, [address, ...linked.map((account) => account.address)], roster);
  }

  /** Everyone, in one query. With `address`, only the person who has that account. */
  everyone(address?: string): Person[] {
    const roster = this.roster();
    const rows = this.store.all<AccountRow>(
      `SELECT address, person_id AS personId, iif(name = substr(address, instr(address, ':') + 1), '', name) AS name,
              role, coalesce(people.timezone, accounts.timezone) AS timezone, turned_away AS turnedAway
       FROM accounts JOIN people ON people.id = person_id
       ${address ? "WHERE person_id = (SELECT person_id FROM accounts WHERE address = ?)" : ""}`,
      ...(address ? [address] : []),
    );
    const byPerson = new Map<number, AccountRow[]>();
    for (const row of rows) byPerson.set(row.personId, [...(byPerson.get(row.personId) ?? []), row]);

    const met = [...byPerson.values()].map((accounts): Person => {
      const addresses = accounts.map((account) => account.address);
      return {
        accounts: accounts.map(({ address, name }) => ({ address, name })),
        role: addresses.every(roster.isRemoved)
          ? undefined
          : highestRole(accounts[0]?.role, addresses, roster),
        timezone: accounts.flatMap(({ timezone }) => timezone ?? []).sort()[0] ?? null,
        wasTurnedAway: accounts[0]?.turnedAway === 1,
      };
    });
    const known = new Set(rows.map((row) => row.address));
    const unmet = [...roster.accounts]
      .filter(([named]) => !known.has(named) && named === (address ?? named))
      .map(([address, role]) => ({
        accounts: [{ address, name: "" }],
        role,
        timezone: null,
        wasTurnedAway: false,
      }));
    return [...met, ...unmet];
  }

  /** The accounts of the owners. */
  owners(): string[] {
    const roster = this.roster();
    const granted = this.store.all<{ address: string }>(
      "SELECT address FROM accounts JOIN people ON people.id = person_id WHERE role = 'owner'",
    );
    const configured = [...roster.accounts].flatMap(([address, role]) =>
      role === "owner" ? this.linkedWith(address) : [],
    );
    const accounts = new Set([...configured, ...granted.map((row) => row.address)]);
    return [...accounts].filter((address) => !roster.isRemoved(address)).sort();
  }

  /** Whether the account's data was erased at or after a time. */
  wasErasedSince(address: string, at: number): boolean {
    const sql = "SELECT 1 FROM accounts WHERE address = ? AND erased_at >= ?";
    return this.store.get(sql, address, at) !== undefined;
  }

  setRole(personId: number, role: Role | null): void {
    this.store.run("UPDATE people SET role = ? WHERE id = ?", role, personId);
  }

  /** From then on, only an owner's decision about that person lets them in. */
  turnAway(personId: number): void {
    this.store.run("UPDATE people SET turned_away = 1 WHERE id = ?", personId);
  }

  undoTurnAway(personId: number): void {
    this.store.run("UPDATE people SET turned_away = 0 WHERE id = ?", personId);
  }

  wasTurnedAway(address: string): boolean {
    const sql =
      "SELECT 1 FROM accounts JOIN people ON people.id = person_id WHERE address = ? AND turned_away";
    return this.store.get(sql, address) !== undefined;
  }

  /** The accounts of the owners and members who are named one by one. */
  admitted(): string[] {
    const granted = this.store.all<{ address: string }>(
      "SELECT address FROM accounts JOIN people ON people.id = person_id WHERE role IS NOT NULL",
    );
    const configured = [...this.roster().accounts.keys()];
    const linked = this.store.all<{ address: string }>(
      `SELECT address FROM accounts
       WHERE person_id IN (SELECT person_id FROM accounts WHERE address IN (SELECT value FROM json_each(?)))`,
      JSON.stringify(configured),
    );
    const accounts = new Set([...configured, ...[...linked, ...granted].map((row) => row.address)]);
    return [...accounts].filter((address) => !this.roster().isRemoved(address)).sort();
  }

  /** Moves every row of one person to the other, in each table that refers to people. */
  merge(from: number, into: number): void {
    const references = this.store.all<{ table: string; column: string }>(
      `SELECT tables.name AS "table", keys."from" AS "column"
       FROM sqlite_schema AS tables, pragma_foreign_key_list(tables.name) AS keys WHERE keys."table" = 'people'`,
    );
    for (const { table, column } of references)
      this.store.run(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`, into, from);

    // "owner" sorts after "member".
    this.store.run(
      `UPDATE people SET (role, turned_away) =
         (SELECT max(role), max(turned_away) FROM people WHERE id IN (@from, @into)) WHERE id = @into`,
      { from, into },
    );
    const [kept, joined] = [this.chosenLocaleOf(into), this.chosenLocaleOf(from)];
    this.chooseLocale(into, {
      timezone: kept.timezone ?? joined.timezone,
      language: kept.language ?? joined.language,
    });
    this.store.run(
      "UPDATE people SET role = NULL, timezone = NULL, language = NULL, merged_into = ? WHERE id = ?",
      into,
      from,
    );
  }

  /** Every merge there has been. */
  merges(): { from: number; into: number }[] {
    return this.store.all(
      'SELECT id AS "from", merged_into AS "into" FROM people WHERE merged_into IS NOT NULL',
    );
  }

  /** Detaches an account into a new person, who has no data yet. */
  split(address: string): number {
    const id = this.add(this.ids.issue("people", address));
    this.store.run("UPDATE accounts SET person_id = ? WHERE address = ?", id, address);
    return id;
  }

  /** Everyone whose messages in a chat were kept. */
  heardIn(chatId: number): Account[] {
    return this.store.all(
      `SELECT address, person_id AS personId, name FROM accounts
       WHERE person_id IN (SELECT person_id FROM messages WHERE chat_id = ?)`,
      chatId,
    );
  }

  private add(id: number): number {
    return this.store.run("INSERT INTO people (id) VALUES (?)", id).id;
  }
}

function highestRole(
  stored: Role | null | undefined,
  addresses: readonly string[],
  roster: Roster,
): Role | undefined {
  const roles = [stored, ...addresses.map((account) => roster.accounts.get(account))];
  if (roles.includes("owner")) return "owner";
  return roles.includes("member") || addresses.some((account) => roster.isOpenTo(account))
    ? "member"
    : undefined;
}
