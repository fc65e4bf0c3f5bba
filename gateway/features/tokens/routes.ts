import { z } from "zod";
import { type Chat, isGroup } from "../../../runtime/core/chats/chats.ts";
import { DAY_MS } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { isoTime } from "../../../runtime/core/local-time.ts";
import { TOKEN_STATES, type Token } from "../../../runtime/core/people/tokens.ts";
import { LOCAL_OWNER } from "../../address.ts";
import { scope } from "../../config/permissions.ts";
import { name as nameSchema } from "../../config/values.ts";
import { findDestination } from "../../destinations.ts";
import type { ApiDeps } from "../../feature.ts";
import { accountNamed, addressSchema } from "../../http/addresses.ts";
import { Conflict, NotFound } from "../../http/failures.ts";
import { ownChat, workspaceNamed } from "../../http/own-chat.ts";
import { type Route, route } from "../../http/route.ts";
import { personView } from "../../http/views.ts";

const time = z.iso.datetime();
const name = z.string().trim().toLowerCase().pipe(nameSchema);

const createInput = z.strictObject({
  name,
  scopes: z
    .array(z.string().trim().max(200).pipe(scope))
    .min(1, { error: "needs at least one, such as memory.read" })
    .max(200)
    .describe("The most that it can be allowed. `*` works in them"),
  who: addressSchema
    .includes(":", { error: "must be CHANNEL:USER, as `foyer people` lists it" })
    .optional()
    .describe("The owner or member that it acts as, as CHANNEL:USER. Without it, the caller"),
  group: z
    .string()
    .max(200)
    .nullish()
    .describe("Its audience, by title or address. Without it, the person's own"),
  workspace_id: z.string().max(100).nullish().describe("Without it, that of the audience's chat"),
  days: z.int().min(1).max(3650).nullish().describe("Until it expires. Without it, it does not"),
});
type CreateInput = z.output<typeof createInput> & { readonly who: string };

const tokenSchema = z.object({
  name: z.string(),
  state: z.enum(TOKEN_STATES),
  person: personView,
  group: z.string().nullable().describe("Null where the audience is the person's own"),
  workspace_id: z.string(),
  scopes: z.array(z.string()),
  created_at: time,
  expires_at: time.nullable(),
  last_used_at: time.nullable(),
});

export function tokenRoutes(deps: ApiDeps): Route[] {
  const { context, revocations } = deps;
  const { store, tokens, people, chats } = context.repos;

  function describe(token: Token): z.infer<typeof tokenSchema> {
    const chat = chats.get(token.chatId);
    return {
      name: token.name,
      state: token.state,
      person: { address: token.account, name: people.find(token.account)?.name ?? "" },
      group: isGroup(chat) ? chat.address : null,
      workspace_id: chat.workspace,
      scopes: [...token.scopes],
      created_at: isoTime(token.createdAt),
      expires_at: token.expiresAt === null ? null : isoTime(token.expiresAt),
      last_used_at: token.usedAt === null ? null : isoTime(token.usedAt),
    };
  }

  function groupOf(typed: string): Chat {
    const { chat, thread } = findDestination(typed.trim(), context);
    if (!isGroup(chat) || thread) throw new Refusal("group: must be a whole group. A person goes in `who`.");
    return chat;
  }

  /** Call it inside a write. `terminal` is the owner's chat in the workspace that was asked for. */
  function create(input: CreateInput, terminal: Chat | undefined): ReturnType<typeof tokens.create> {
    const { name, scopes, days } = input;
    const namesake = tokens.named().find((token) => token.name === name);
    if (namesake?.state === "active")
      throw new Conflict(`There is a token "${name}" already. Revoke it, or choose another name.`);
    if (namesake) revocations.ofTokens(({ id }) => id === namesake.id);

    const account = accountNamed(input.who, deps);
    const direct = terminal ?? (people.roleOf(account) && context.owners.directChat(account));
    if (!direct)
      throw new Refusal(`who: ${account} is neither an owner nor a member. \`foyer people\` lists them.`);
    const chat = input.group == null ? direct : groupOf(input.group);
    if (input.workspace_id && workspaceNamed(input.workspace_id, context) !== chat.workspace) {
      throw new Refusal(
        `workspace_id: that chat is in "${chat.workspace}", and so are its tokens. \`foyer workspaces bind\` moves it.`,
      );
    }
    const expiresAt = days ? context.clock.now() + days * DAY_MS : null;
    return tokens.create({ name, account, chatId: chat.id, scopes: [...new Set(scopes)], expiresAt });
  }

  return [
    route({
      name: "listTokens",
      summary: "The named tokens that are not revoked",
      method: "GET",
      path: "/api/v1/tokens",
      input: z.strictObject({}),
      output: z.array(tokenSchema),
      handle: () => tokens.named().map(describe),
    }),
    route({
      name: "createToken",
      summary: "Make a named token",
      method: "POST",
      path: "/api/v1/tokens",
      input: createInput,
      output: tokenSchema.extend({ secret: z.string().describe("It is given only this once") }),
      async handle(given, { caller }) {
        const input = { ...given, who: given.who ?? caller.account };
        const terminal = input.who === LOCAL_OWNER ? await ownChat(input.workspace_id, deps) : undefined;
        const { token, secret } = await store.write(() => create(input, terminal));
        return { ...describe(token), secret };
      },
    }),
    route({
      name: "revokeToken",
      summary: "Revoke a token, and cancel what it has under way",
      method: "DELETE",
      path: "/api/v1/tokens/{name}",
      input: z.strictObject({ name }),
      output: tokenSchema,
      handle: ({ name }) =>
        store.write(() => {
          const token = tokens.named().find((candidate) => candidate.name === name);
          if (!token) throw new NotFound("No token has that name. `foyer tokens` lists them.");
          revocations.ofTokens(({ id }) => id === token.id);
          return describe(tokens.get(token.id));
        }),
    }),
  ];
}
