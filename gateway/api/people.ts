import { z } from "zod";
import { messageOf, Refusal } from "../../runtime/core/errors.ts";
import { addressOf, LOCAL_OWNER, parseAddress } from "../address.ts";
import { readAddress } from "../config/addresses.ts";
import { addressSchema, groupNamed } from "./addresses.ts";
import { type ApiParts, type Route, route, Unavailable } from "./route.ts";

const role = z.enum(["owner", "member"]);
const person = z.object({
  address: z.string(),
  name: z.string().nullable(),
  role,
  configured: z.boolean().describe("Named in foyer.yaml"),
});
type Person = z.infer<typeof person>;

export function peopleRoutes(parts: ApiParts): Route[] {
  const { basics, admission, connections } = parts;
  const { store, people } = basics.records;

  function describe(address: string): Person {
    return {
      address,
      name: people.find(address)?.name ?? null,
      role: people.roleOf(address) ?? "member",
      configured: basics.config.current.roster.accounts.has(address),
    };
  }

  function accountNamed(typed: string): string {
    if (typed === LOCAL_OWNER || people.find(typed)) return typed;
    const account = typed.includes(":")
      ? readAddress(typed, basics.config.current.channels).address
      : admission.requester(typed).account;
    if (account === null) throw new Refusal("That is a group's code. Use `foyer chats approve` for it.");
    return account;
  }

  /** Where the platform does not list a group's people, those who were heard there stand in. */
  async function peopleIn(group: string): Promise<{ address: string; name: string }[]> {
    const chat = await store.write(() => groupNamed(group, parts));
    if (chat.mode === null) throw new Refusal("Approve the group first, with `foyer chats approve`.");
    const { channel, id } = parseAddress(chat.address);
    const link = connections.link(channel);
    if (!link) throw new Unavailable(`The channel ${channel} is not running. \`foyer status\` says why.`);
    if (link.channel.members) {
      const members = await link.channel
        .members(id)
        .catch((error: unknown) => Promise.reject(new Unavailable(messageOf(error))));
      return members.map((member) => ({ address: addressOf(channel, member.id), name: member.name }));
    }
    if (chat.external)
      throw new Refusal(
        "Outsiders are in that group, and its platform cannot tell who. Admit people one by one.",
      );
    return people.heardIn(chat.id);
  }

  return [
    route({
      name: "listPeople",
      summary: "The owners and members",
      method: "GET",
      path: "/api/v1/people",
      input: z.strictObject({}),
      output: z.array(person),
      handle: () => people.admitted().map(describe),
    }),
    route({
      name: "admitPerson",
      summary: "Let someone in, and tell them so",
      method: "POST",
      path: "/api/v1/people",
      input: z.strictObject({
        who: addressSchema.describe("A pairing code, or CHANNEL:USER"),
        role: role.default("member"),
      }),
      output: person,
      handle: ({ who, role }) =>
        store.write(() => {
          const account = accountNamed(who);
          admission.admit(account, role);
          return describe(account);
        }),
    }),
    route({
      name: "admitGroupPeople",
      summary: "Make the people of a group members. Gives those who were not",
      method: "POST",
      path: "/api/v1/chats/{address}/admit",
      input: z.strictObject({ address: addressSchema }),
      output: z.array(person),
      async handle({ address }) {
        const found = await peopleIn(address);
        const admitted = await store.write(() =>
          found.filter(({ address, name }) => admission.admit(address, "member", name)),
        );
        return admitted.map(({ address }) => describe(address));
      },
    }),
    route({
      name: "removePerson",
      summary: "Take someone's role away, in foyer.yaml too, or decline their request",
      method: "DELETE",
      path: "/api/v1/people/{who}",
      input: z.strictObject({ who: addressSchema.describe("A pairing code, or CHANNEL:USER") }),
      output: z.object({ address: z.string() }),
      handle: ({ who }) =>
        store.write(() => {
          const address = accountNamed(who);
          if (who.includes(":")) admission.remove(address);
          else admission.decline(admission.requester(who));
          admission.refreshClaim();
          return { address };
        }),
    }),
  ];
}
