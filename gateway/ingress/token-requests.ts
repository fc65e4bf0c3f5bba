import { randomUUID } from "node:crypto";
import type { Message } from "../../channels/port.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import { lines } from "../../runtime/core/language/phrase.ts";
import { reaches, type Token } from "../../runtime/core/people/tokens.ts";
import type { Ask } from "../../runtime/core/turns/turns.ts";
import { Forbidden, TooMany } from "../api/http/route.ts";
import type { Basics } from "../basics.ts";
import type { Call, Commands, Invocation } from "../commands/commands.ts";
import type { Link } from "../connections/link.ts";
import type { Keeper } from "./keeper.ts";
import { FloodGuard } from "./limits.ts";

export interface Asked extends Pick<Ask, "agent" | "model"> {
  readonly message: Message;
  readonly session: string;
}

/** The turn that will answer, or a command's answer. */
type Taken = { readonly turnId: number } | { readonly answer: string };

/** Those that stay inside the session, or become a tool call. Any other would act with all of the person's rights. */
const COMMANDS = ["new", "stop", "model", "agent", "remember", "memory", "forget"];
/** No caller can give a session this name. */
const TOOL_CALLS = "";
/** Times `limits.messagesPerMinute`, since an agent's tool calls come faster than anyone types. */
const RATE_FACTOR = 5;

/** Turns what a token's holder sends into turns, in the token's own sessions. Each is on disk when it resolves. */
export class TokenRequests {
  private readonly floods: FloodGuard;

  constructor(
    private readonly basics: Basics,
    private readonly local: Link,
    private readonly commands: Commands,
    private readonly keeper: Keeper,
  ) {
    this.floods = new FloodGuard(basics.clock);
  }

  /** Gives the id of the call's turn. */
  async call(token: Token, name: string, input: unknown): Promise<number> {
    this.checkRate(token);
    const { store, tokens, turns } = this.basics.records;
    const directCall = { id: "token", name, input: JSON.stringify(input) };
    return store.write(() =>
      turns.enqueue(tokens.enter(token, TOOL_CALLS), { ...this.askerOf(token), directCall }),
    );
  }

  async ask(token: Token, { message, session: name, agent, model }: Asked): Promise<Taken> {
    const { store, tokens, turns, people, chats } = this.basics.records;
    const { account } = token;
    const call = this.commands.parse(message.text);
    if (call?.name !== "stop") this.checkRate(token);
    const refusals = message.attachments.flatMap((file) => this.keeper.refusalOf(this.local, file) ?? []);

    return store.write(() => {
      if (refusals.length > 0) throw new Refusal(lines(...refusals));
      const session = tokens.enter(token, name);
      const asker = this.askerOf(token);
      const senderName = people.find(account)?.name ?? "";
      if (call) {
        const where = { link: this.local, chat: chats.get(token.chatId), spot: session };
        const who = { account, role: asker.askerRole, message: { senderName, replyTo: undefined } };
        if (!token.isCompanion) checkCommand(call, token);
        return this.runCommand(call, { ...where, ...who }, session.id);
      }

      const turnId = turns.enqueue(session, { ...asker, agent, model, alone: true });
      const sender = { ...message.sender, name: senderName };
      this.keeper.keep(this.local, session, { ...message, sender }, { turnId, account });
      return { turnId };
    });
  }

  private checkRate({ id }: Token): void {
    const { config, clock } = this.basics;
    const limit = RATE_FACTOR * config.current.limits.messagesPerMinute;
    if (this.floods.count(String(id), { id: randomUUID(), sentAt: clock.now() }, limit) === undefined) return;
    throw new TooMany(
      `That is more than ${limit} requests in a minute, so nothing was done. Send it again later, or raise \`limits.messagesPerMinute\` in foyer.yaml.`,
    );
  }

  private runCommand(call: Call, invocation: Invocation, sessionId: number): Taken {
    const answer = this.commands.run(call, invocation);
    const { turns, outbox } = this.basics.records;
    // Kept, as in any chat, so that the session shows it.
    if (answer) outbox.add(invocation.spot, { kind: "notice", text: answer });
    const [turn] = turns.latest(sessionId, 1);
    return answer === undefined && turn ? { turnId: turn.id } : { answer: String(answer) };
  }

  private askerOf({ id }: Token): Pick<Ask, "askerId" | "askerRole"> {
    const { tokens, people } = this.basics.records;
    const { personId, account } = tokens.get(id);
    return { askerId: personId, askerRole: people.roleOf(account) ?? "guest" };
  }
}

function checkCommand({ name }: Call, token: Token): void {
  // It looks through the memory before it makes a call, and which call that is tells what it found.
  if (name === "forget" && !reaches(token, "memory.read"))
    throw new Forbidden("/forget takes memory.read, which is not among this token's scopes.");
  if (COMMANDS.includes(name)) return;
  const known = COMMANDS.map((command) => `/${command}`).join(" ");
  throw new Forbidden(`A named token cannot send /${name}. Its commands are: ${known}`);
}
