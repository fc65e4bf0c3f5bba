/** Everyone whom Foyer knows, with or without a role, and what an owner can set for each. */
import { z } from "zod";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { Person } from "../../../runtime/core/people/people.ts";
import { LOCAL_OWNER, parseAddress } from "../../address.ts";
import { scope } from "../../config/permissions.ts";
import { setApprover } from "../../config/roster-edits.ts";
import type { ApiDeps } from "../../feature.ts";
import { accountNamed, addressSchema } from "../../http/addresses.ts";
import { NotFound } from "../../http/failures.ts";
import { type Route, route } from "../../http/route.ts";
import { checkVersion, versionInput, versionOf } from "../../http/versions.ts";
import { namedByVariable } from "../../ingress/admission.ts";
import { say } from "./phrases.ts";
import { isLastOwner } from "./roles.ts";

/** In the order of the list. */
const STANDINGS = ["waiting", "owner", "member", "guest", "declined", "removed"] as const;
type Standing = (typeof STANDINGS)[number];

const FILTERS: Record<"all" | "team" | "guests" | "refused", readonly Standing[]> = {
  all: STANDINGS,
  team: ["owner", "member"],
  guests: ["waiting", "guest"],
  refused: ["declined", "removed"],
};
const APPROVERS = ["approvers"];
const MAX_SCOPES = 100;

const entrySchema = z.object({
  address: z.string().describe("Of their first account"),
  name: z.string().describe("Empty until a platform has given one, and after erasing"),
  standing: z
    .enum(STANDINGS)
    .describe("`declined` lasts as long as the request would have, and then is `removed`"),
  accounts: z.array(
    z.object({
      address: z.string(),
      name: z.string(),
      platform: z.string().nullable().describe("Null for local:owner, and where the channel was removed"),
    }),
  ),
  timezone: z.string().nullable().describe("Null where the installation's applies"),
  approves: z.array(z.string()).describe("The scopes that they are named for"),
  code: z.string().nullable().describe("Their pairing code, while they wait or are declined"),
});
type Entry = z.infer<typeof entrySchema>;

const detailSchema = entrySchema.extend({
  is_last_owner: z.boolean().describe("No chat would have an owner without them"),
  is_on_open_channel: z.boolean().describe("Their channel admits everyone"),
  approvers_version: z.string(),
});

const who = addressSchema.describe("CHANNEL:USER");
const scopeInput = z
  .string()
  .regex(/^[\w.*-]{1,200}$/)
  .pipe(scope);

export function directoryRoutes(deps: ApiDeps): Route[] {
  const { context } = deps;
  const { config } = context;
  const { store, people, chats, entryRequests } = context.repos;

  function entriesOf(found: readonly Person[]): Entry[] {
    const { channels, approvers } = config.current;
    const platforms = new Map(channels.map(({ id, platform }) => [id, platform.title]));
    const requests = new Map(entryRequests.all().map((request) => [request.account, request]));

    return found.map(({ accounts: known, role, timezone, wasTurnedAway }) => {
      const accounts = known
        .map((account) => ({
          ...account,
          platform: platforms.get(parseAddress(account.address).channel) ?? null,
        }))
        .sort((one, other) => Number(!one.platform) - Number(!other.platform));
      const addresses = accounts.map(({ address }) => address);
      const request = role ? undefined : addresses.map((address) => requests.get(address)).find(Boolean);
      const asked = request && (request.declined ? "declined" : "waiting");
      const named = approvers.filter((entry) =>
        entry.accounts.some((address) => addresses.includes(address)),
      );
      return {
        address: addresses[0] ?? "",
        name: accounts.find(({ address, name }) => name && address !== LOCAL_OWNER)?.name ?? "",
        standing: role ?? asked ?? (wasTurnedAway ? "removed" : "guest"),
        accounts,
        timezone,
        approves: [...new Set(named.map((entry) => entry.scope))],
        code: request?.code ?? null,
      };
    });
  }

  function entryAt(address: string): Entry {
    const [entry] = entriesOf(people.everyone(address));
    if (!entry) throw new NotFound(say`Foyer knows nobody by that address.`);
    return entry;
  }

  function search(q: string): Entry[] {
    const words = q.toLowerCase().split(/\s+/);
    return entriesOf(people.everyone()).filter(({ accounts, timezone, code }) => {
      const texts = [...accounts.flatMap(Object.values), timezone ?? config.current.timezone, code]
        .join(" ")
        .toLowerCase();
      return words.every((word) => texts.includes(word));
    });
  }

  function inOrder(one: Entry, other: Entry): number {
    return (
      STANDINGS.indexOf(one.standing) - STANDINGS.indexOf(other.standing) ||
      Number(!one.name) - Number(!other.name) ||
      one.name.localeCompare(other.name) ||
      one.address.localeCompare(other.address)
    );
  }

  function nameApprover(address: string, scopes: readonly string[], version: string | undefined): Entry {
    const { standing, accounts } = entryAt(address);
    if (scopes.length > 0 && standing !== "member")
      throw new Refusal(say`Only a member can be named as an approver. Owners decide everything already.`);
    const addresses = accounts.flatMap(({ address, platform }) => (platform ? address : []));
    config.edit((document, saved) => {
      checkVersion(document, APPROVERS, version);
      setApprover(document, saved, addresses, [...new Set(scopes)]);
    });
    const entry = entryAt(address);
    if (entry.approves.some((named) => !scopes.includes(named))) throw namedByVariable(address);
    return entry;
  }

  return [
    route({
      name: "searchPeople",
      summary: "Everyone whom Foyer knows, guests and the declined too, with linked accounts as one",
      method: "GET",
      path: "/api/v1/directory",
      input: z.strictObject({
        q: z
          .string()
          .max(200)
          .default("")
          .describe("Words of a name, address, platform, zone or pairing code"),
        show: z.enum(["all", "team", "guests", "refused"]).default("all"),
        offset: z.coerce.number().int().min(0).default(0),
        limit: z.coerce.number().int().min(1).max(200).default(50),
      }),
      output: z.object({
        people: z.array(entrySchema),
        total: z.int().describe("Of all pages"),
        next_offset: z.int().nullable(),
      }),
      handle({ q, show, offset, limit }) {
        const found = search(q).filter(({ standing }) => FILTERS[show].includes(standing));
        const end = offset + limit;
        return {
          people: found.sort(inOrder).slice(offset, end),
          total: found.length,
          next_offset: end < found.length ? end : null,
        };
      },
    }),
    route({
      name: "getPerson",
      summary: "One person, by any of their accounts",
      method: "GET",
      path: "/api/v1/people/{who}",
      input: z.strictObject({ who }),
      output: detailSchema,
      handle({ who }) {
        const entry = entryAt(who);
        return {
          ...entry,
          is_last_owner: isLastOwner(who, context),
          is_on_open_channel: entry.accounts.some(({ address }) => config.current.roster.isOpenTo(address)),
          // A file that cannot be read cannot be edited either.
          approvers_version: config.problem ? "" : versionOf(config.document(), APPROVERS),
        };
      },
    }),
    route({
      name: "nameApprover",
      summary: "Set the scopes whose approvals a member decides, under `approvers` in foyer.yaml",
      method: "PUT",
      path: "/api/v1/people/{who}/approves",
      input: z.strictObject({ who, scopes: z.array(scopeInput).max(MAX_SCOPES), version: versionInput }),
      output: entrySchema,
      handle: ({ who, scopes, version }) => nameApprover(who, scopes, version),
    }),
    route({
      name: "undoDecline",
      summary: "Have a declined person's request wait again",
      method: "DELETE",
      path: "/api/v1/people/{who}/refusal",
      input: z.strictObject({ who: addressSchema.describe("A pairing code, or CHANNEL:USER") }),
      output: entrySchema,
      handle: ({ who }) =>
        store.write(() => {
          const account = people.find(accountNamed(who, deps));
          if (!account || entryAt(account.address).standing !== "declined")
            throw new Refusal(say`They are not declined. It may have been undone already.`);
          people.undoTurnAway(account.personId);
          for (const { id } of chats.ofPerson(account.personId)) entryRequests.reopen(id);
          return entryAt(account.address);
        }),
    }),
  ];
}
