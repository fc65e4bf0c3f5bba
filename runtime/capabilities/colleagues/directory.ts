import { type Chat, homeIdOf, isGroup } from "../../core/chats/chats.ts";
import { MINUTE_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import { personNamed } from "../../core/people/mentions.ts";
import type { Account, Profile } from "../../core/people/people.ts";
import type { CapabilityDeps } from "../capability.ts";
import { say } from "./phrases.ts";

/** Platforms allow few listings a minute. */
const LISTING_LASTS_MS = 5 * MINUTE_MS;
const MAX_GROUPS_LISTED = 10;
const MAX_UNLISTED_CHECKED = 20;
const MAX_NAMESAKES_SHOWN = 5;
/** Far more than one person has accounts, so two people are still told apart. */
const MAX_RECORDED = 50;

/** 小王, 老王, 王总 and 王老师 are all someone called 王. */
const CHINESE_ADDRESS = /^[小老阿](?=\p{sc=Han})|(?<=\p{sc=Han})(?:总|老师|经理|同学|[哥姐工])$/gu;

function folded(name: string): string {
  return name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function wordsOf(name: string): string[] {
  return folded(name).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether two addresses are on one channel. */
function isBeside(one: string, other: string): boolean {
  return one.split(":")[0] === other.split(":")[0];
}

/** Each word of the query begins a word of one of the names. Chinese has no spaces, so there it may stand anywhere. */
export function isCalled({ name, aliases = [] }: Pick<Profile, "name" | "aliases">, query: string): boolean {
  const words = [name, ...aliases].flatMap(wordsOf);
  const isAmong = (typed: string): boolean =>
    /\p{sc=Han}/u.test(typed)
      ? words.join("").includes(typed.replace(CHINESE_ADDRESS, ""))
      : words.some((word) => word.startsWith(typed));
  const typed = wordsOf(query);
  return typed.length > 0 && typed.every(isAmong);
}

/** The people whom the platforms list for the approved groups, and those who have written. */
export class Directory {
  private readonly listings = new Map<number, { at: number; people: Promise<Profile[] | undefined> }>();

  constructor(private readonly deps: Pick<CapabilityDeps, "repos" | "platforms" | "clock" | "settings">) {}

  /** The chat that reads a turn's answer. A schedule that posts to several has only its own. */
  readersOf(chat: Chat): Chat {
    return this.deps.repos.chats.get(chat.unattended?.postsTo ?? homeIdOf(chat));
  }

  /** `isWhole` is false where the platform gives no list, and only those who have written are known. */
  async of(chat: Chat): Promise<{ people: Profile[]; isWhole: boolean }> {
    const { people } = this.deps.repos;
    const home = this.readersOf(chat);
    if (!isGroup(home)) return { people: people.profiles([home.account ?? ""]), isWhole: true };
    const listed = await this.listing(home);
    return { people: listed ?? this.heardIn(home), isWhole: listed !== undefined };
  }

  /** Those whom a turn in this chat may know of: its own people and, unless it is external, the team's members. */
  async seenFrom(chat: Chat, query: string): Promise<Profile[]> {
    const { people } = this.deps.repos;
    const own = (await this.of(chat)).people;
    const team: Profile[] = [];
    if (!chat.external) {
      for (const group of this.groupsWithUnknownMembers()) team.push(...((await this.listing(group)) ?? []));
      team.push(...people.profiles());
    }
    const isMeant = (profile: Profile): boolean => isCalled(profile, query);
    return [...own.filter(isMeant), ...team.filter((each) => isMeant(each) && people.roleOf(each.address))];
  }

  /** The one person whom a name or `person:ID` means. It refuses rather than guess. */
  async one(typed: string, chat: Chat): Promise<Account> {
    const id = personNamed(typed);
    const found =
      id === undefined
        ? await this.record((await this.seenFrom(chat, typed)).slice(0, MAX_RECORDED))
        : await this.visible(id, chat);
    const [first, second] = found;
    if (!first) throw new Refusal(say`I know nobody here as “${typed}”.`);
    if (!second) return first;
    const names = found.slice(0, MAX_NAMESAKES_SHOWN).map(({ name }) => name);
    throw new Refusal(say`“${typed}” could be ${names.join(", ")}. Say which.`);
  }

  /** Gives each person once, with an id. Being on record grants nothing. */
  record(profiles: readonly Profile[]): Promise<Account[]> {
    const { store, people } = this.deps.repos;
    return store.write(() => {
      const accounts = profiles.map((profile) => {
        const account = people.upsert(profile.address, profile.name);
        people.noteProfile(profile.address, profile);
        return account;
      });
      return accounts.filter(
        ({ personId }, index) => accounts.findIndex((each) => each.personId === personId) === index,
      );
    });
  }

  private async visible(personId: number, chat: Chat): Promise<Account[]> {
    const { people } = this.deps.repos;
    const own = new Set((await this.of(chat)).people.map(({ address }) => address));
    const accounts = people.accountsOf(personId);
    const found =
      accounts.find(({ address }) => own.has(address)) ??
      accounts.find(({ address }) => !chat.external && people.roleOf(address));
    return found ? [found] : [];
  }

  /** A member who has never written has no name on record, and only a platform's list gives it. */
  private groupsWithUnknownMembers(): Chat[] {
    const { repos, settings } = this.deps;
    const unknown = repos.people.admitted().filter((address) => !repos.people.find(address));
    const mayHaveOne = ({ address, mode }: Chat): boolean =>
      mode !== null &&
      (settings().roster.isOpenTo(address) || unknown.some((account) => isBeside(account, address)));
    return repos.chats.groups().filter(mayHaveOne).slice(0, MAX_GROUPS_LISTED);
  }

  private heardIn(group: Chat): Profile[] {
    const { people } = this.deps.repos;
    const addresses = people.heardIn(group.id).map(({ address }) => address);
    return people.profiles(addresses.filter((address) => isBeside(address, group.address)));
  }

  /** A platform's list leaves out guests and outsiders, so it is asked about each one who has written. */
  private async list(group: Chat): Promise<Profile[] | undefined> {
    const { platforms } = this.deps;
    const people = await platforms.membersOf(group);
    const listed = new Set(people?.map(({ address }) => address));
    const others = people ? this.heardIn(group).filter(({ address }) => !listed.has(address)) : [];
    for (const other of others.slice(0, MAX_UNLISTED_CHECKED))
      if (await platforms.confirms(group, [other.address])) people?.push(other);
    return people;
  }

  private listing(group: Chat): Promise<Profile[] | undefined> {
    const { clock } = this.deps;
    let listing = this.listings.get(group.id);
    if (!listing || clock.now() - listing.at > LISTING_LASTS_MS) {
      listing = { at: clock.now(), people: this.list(group) };
      this.listings.set(group.id, listing);
    }
    return listing.people;
  }
}
