import { literal } from "../../../formatters/literal.ts";
import { serviceNamed } from "../../../runtime/capabilities/integrations/catalogue.ts";
import type { Integrations } from "../../../runtime/capabilities/integrations/integrations.ts";
import { loopbackReturn } from "../../../runtime/capabilities/integrations/oauth/address.ts";
import type { SignIn } from "../../../runtime/capabilities/integrations/oauth/sign-ins.ts";
import { connectionOf } from "../../../runtime/capabilities/integrations/settings.ts";
import {
  type MissingConnection,
  missingConnectionOf,
  SIGN_IN,
} from "../../../runtime/capabilities/integrations/sign-in-wait.ts";
import { type LocalizedText, lines, sentences } from "../../../runtime/core/language/phrase.ts";
import type { OutboxMessage } from "../../../runtime/core/outbox/outbox.ts";
import type { WaitKind } from "../../../runtime/core/turns/wait-service.ts";
import type { Wait } from "../../../runtime/core/turns/waits.ts";
import { LOCAL_OWNER } from "../../address.ts";
import type { GatewayContext } from "../../context.ts";
import { personLabel } from "../../labels.ts";
import type { Item } from "./checklist.ts";
import { say } from "./phrases.ts";

const MAX_NAMED_TOOLS = 30;

/** The wait for a sign-in. It asks those who can connect the integration, in their direct chats and nowhere else. */
export class ConnectCards implements WaitKind {
  readonly name = SIGN_IN;

  constructor(
    private readonly context: GatewayContext,
    private readonly integrations: Integrations,
  ) {}

  label(): LocalizedText {
    return say`a sign-in`;
  }

  describeEnd(wait: Wait): string {
    if (wait.state === "approved") return `waited for ${missingConnectionOf(wait)?.name} to be connected`;
    return wait.state === "expired" ? "its sign-in expired" : "its sign-in was declined";
  }

  opened(wait: Wait): void {
    const { name, personal } = wait.request.subject as MissingConnection;
    const { turns, people, waits } = this.context.repos;
    const { askerId } = turns.get(wait.turnId);
    const server = this.integrations.named(name);
    const signIn = server && this.integrations.signIns.openFor(connectionOf(server, askerId));

    const hasTheCard = (other: Wait): boolean =>
      other.id !== wait.id &&
      missingConnectionOf(other)?.name === name &&
      (!personal || turns.get(other.turnId).askerId === askerId) &&
      other.createdAt >= (signIn?.createdAt ?? 0);
    if (!waits.pending(SIGN_IN).some(hasTheCard)) {
      const why = say`${personLabel(people.mainAccountOf(askerId), this.context.repos.store)} has asked for something that needs it.`;
      const isEasy = !server && ["nothing", "sign_in"].includes(serviceNamed(name)?.needs ?? "");
      const setup = isEasy
        ? lines(say`**Connect ${name}**`, sentences(why, say`\`!connect ${name}\` sets it up.`))
        : setupCard(name, why);
      const text = signIn ? signInCard(signIn, personal ? undefined : why) : setup;
      tellHolders(this.context, personal ? askerId : null, { kind: "notice", text });
    }
  }

  /** It holds no link. */
  notice(wait: Wait): LocalizedText {
    const { name, personal } = wait.request.subject as MissingConnection;
    const { turns, people, tokens } = this.context.repos;
    const { askerId, tokenId } = turns.get(wait.turnId);
    const [asker] = people.accountsOf(askerId);
    const inCompanion = tokenId !== null && tokens.get(tokenId).isCompanion;
    const holds = personal || people.roleOf(asker?.address ?? "") === "owner";
    function remedy(): LocalizedText {
      // The terminal and the companion share this owner's sessions.
      if (asker?.address === LOCAL_OWNER)
        return say`Connect it under Integrations in the companion, or run \`foyer connect ${name}\`.`;
      if (inCompanion && holds) return say`You can connect it here, under Integrations.`;
      if (personal)
        return say`Your sign-in link is in our direct chat, where \`!connect ${name}\` gives a new one.`;
      return say`I have asked the owners to connect it, in their direct chats.`;
    }
    return sentences(
      say`That needs ${name}, which is not connected.`,
      remedy(),
      say`I will go on by myself afterwards; \`!stop\` cancels it.`,
    );
  }
}

/** A person, or for the team's connection its owners. Call it inside a write. */
export function tellHolders(
  { repos, owners }: GatewayContext,
  personId: number | null,
  outgoing: OutboxMessage,
): void {
  const accounts =
    personId === null ? owners.accounts() : repos.people.accountsOf(personId).map(({ address }) => address);
  for (const chat of accounts.flatMap((account) => owners.directChat(account) ?? []))
    repos.outbox.add({ chatId: chat.id, thread: "" }, outgoing);
}

export function signInCard({ connection, attempt }: SignIn, why?: LocalizedText): LocalizedText {
  const { name, personal } = connection.server;
  const link = attempt.link.replace(/[()\\]/g, (symbol) => `%${symbol.charCodeAt(0).toString(16)}`);
  return lines(
    say`**Connect ${name}**`,
    sentences(
      why,
      personal ? say`The account will serve you alone.` : say`The account will serve the whole team.`,
    ),
    say`[Sign in at ${literal(new URL(link).host)}](${link})`,
    attempt.redirectUri === loopbackReturn() &&
      say`Afterwards your browser lands on a page that does not load. Copy that page's whole address and paste it here.`,
  );
}

/** The card for a problem that a sign-in link cannot fix. */
export function setupCard(name: string, why?: LocalizedText): LocalizedText {
  const wanted =
    serviceNamed(name)?.needs === "own_app"
      ? say`It takes an OAuth app of your own.`
      : say`It takes a valid token.`;
  return lines(
    say`**Connect ${name}**`,
    sentences(
      why,
      wanted,
      say`Run \`foyer connect ${name}\` in a terminal or use Integrations in the companion (\`!open\`), and paste no secret here.`,
    ),
  );
}

export function connectedCard(name: string, items: readonly Item[]): Pick<OutboxMessage, "text" | "choices"> {
  const offered = items.filter(({ ticked, allowed }) => ticked && !allowed);
  const connected = say`${name} is connected. Its tools: ${items.length}.`;
  if (offered.length === 0) return { text: lines(connected, allowedLine(items)) };
  return {
    text: lines(
      connected,
      say`Each use is asked first. The server says that these only read: ${namesOf(offered)}.`,
      partlyLine(items),
      say`\`!connect ${name} allow\` lets those work unasked, and \`!connect ${name} allow TOOL…\` the ones that you name.`,
    ),
    choices: [{ label: say`Allow those`, command: `/connect ${name} allow` }],
  };
}

export function allowedLine(items: readonly Item[]): LocalizedText {
  const allowed = items.filter((item) => item.allowed);
  const partly = partlyLine(items);
  if (allowed.length === 0) return partly ?? say`Each use is asked first.`;
  return lines(say`These work unasked: ${namesOf(allowed)}.`, partly);
}

function partlyLine(items: readonly Item[]): LocalizedText | undefined {
  const partly = items.filter(({ exceptions }) => exceptions.some(({ effect }) => effect === "allow"));
  return partly.length > 0
    ? say`These work unasked for some people or in some chats: ${namesOf(partly)}.`
    : undefined;
}

function namesOf(items: readonly Item[]): LocalizedText {
  const names = items
    .slice(0, MAX_NAMED_TOOLS)
    .map(({ name }) => `\`${name}\``)
    .join(", ");
  return items.length > MAX_NAMED_TOOLS ? say`${names} and ${items.length - MAX_NAMED_TOOLS} more` : names;
}
