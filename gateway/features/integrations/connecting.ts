import type { Integrations } from "../../../runtime/capabilities/integrations/integrations.ts";
import type { Answer } from "../../../runtime/capabilities/integrations/oauth/address.ts";
import type { SignIn } from "../../../runtime/capabilities/integrations/oauth/sign-ins.ts";
import { Unauthorised } from "../../../runtime/capabilities/integrations/oauth/types.ts";
import { type Connection, connectionOf, keyOf } from "../../../runtime/capabilities/integrations/settings.ts";
import { missingConnectionOf, SIGN_IN } from "../../../runtime/capabilities/integrations/sign-in-wait.ts";
import { messageOf, Refusal } from "../../../runtime/core/errors.ts";
import type { WaitService } from "../../../runtime/core/turns/wait-service.ts";
import type { Wait } from "../../../runtime/core/turns/waits.ts";
import type { GatewayContext } from "../../context.ts";
import { problemText } from "../../labels.ts";
import { connectedCard, tellHolders } from "./cards.ts";
import { Checklist } from "./checklist.ts";
import { say } from "./phrases.ts";

/** Completes a sign-in from its OAuth response, however that arrived, and continues the turns that waited for it. */
export class Connecting {
  private readonly underWay = new Set<Promise<unknown>>();
  private readonly failures = new Map<string, string>();

  constructor(
    private readonly context: GatewayContext,
    private readonly integrations: Integrations,
    private readonly waits: WaitService,
  ) {}

  start(): void {
    this.context.config.on("changed", () => this.follow());
    // A sign-in can end in the moment between a call's failure and its parking.
    this.context.repos.waits.on("changed", ({ state, kind }) => {
      if (state === "pending" && kind === SIGN_IN) this.follow();
    });
    for (const signIn of this.integrations.signIns.answered()) this.finishUnwatched(signIn);
    this.follow();
  }

  async stop(): Promise<void> {
    await Promise.allSettled(this.underWay);
  }

  /** The sign-in link for a waiting call that needs more scopes than the account was granted. */
  widerSignIn(connection: Connection): SignIn | undefined {
    const { accounts, signIns } = this.integrations;
    if (!accounts.signedIn(connection)) return undefined;
    const stamp = accounts.stampOf(connection);
    const waits = this.context.repos.waits.pending(SIGN_IN);
    return waits.some((wait) => missingConnectionOf(wait)?.stamp === stamp)
      ? signIns.openFor(connection)
      : undefined;
  }

  /** Why the last sign-in failed, for a page that waits while the answer comes another way. */
  failureOf(connection: Connection): string | undefined {
    return this.failures.get(keyOf(connection));
  }

  forgetFailure(connection: Connection): void {
    this.failures.delete(keyOf(connection));
  }

  /** Throws a `Refusal` for an answer that is unknown, used or declined. */
  async answer(answer: Answer, mayAnswer: (connection: Connection) => boolean): Promise<Connection> {
    const signIn = await this.context.repos.store.write(() =>
      this.integrations.signIns.receive(answer, mayAnswer),
    );
    await this.tracked(this.finish(signIn));
    return signIn.connection;
  }

  /** Its holders are told how it ends. */
  finishUnwatched(signIn: SignIn): void {
    this.tracked(this.finish(signIn)).catch((error: unknown) => {
      if (!(error instanceof Refusal)) this.context.owners.reportFault(error, "finishing a sign-in");
    });
  }

  private async finish(signIn: SignIn): Promise<void> {
    const { signIns, servers, signal } = this.integrations;
    const { connection } = signIn;
    const { name } = connection.server;
    const tell = (outgoing: ReturnType<typeof connectedCard>): Promise<void> =>
      this.context.repos.store.write(() =>
        tellHolders(this.context, connection.personId, { kind: "notice", ...outgoing }),
      );
    this.forgetFailure(connection);
    try {
      await signIns.finish(signIn);
      const tools = await servers.list(connection, signal);
      await tell(connectedCard(name, new Checklist(this.context, connection, tools).items()));
    } catch (error) {
      if (signal.aborted) throw new Refusal("Foyer is stopping. It finishes the sign-in when it is back.");
      const reason = error instanceof Unauthorised ? "It does not accept the account." : messageOf(error);
      this.failures.set(keyOf(connection), reason);
      await tell({
        text: say`Connecting ${name} did not work. ${problemText(reason)} \`!connect ${name}\` tries again.`,
      });
      throw new Refusal(`Connecting ${name} did not work. ${reason}`);
    } finally {
      this.follow();
    }
  }

  private follow(): void {
    const { repos, owners } = this.context;
    if (this.integrations.signal.aborted) return;
    this.integrations.follow();
    const due = (): Wait[] => repos.waits.pending(SIGN_IN).filter((wait) => this.hasChanged(wait));
    if (due().length === 0) return;
    const released = repos.store.persist(() => {
      for (const wait of due()) this.waits.fulfil(wait);
    }, this.integrations.signal);
    this.tracked(released).catch((error: unknown) => owners.reportFault(error, "going on after a sign-in"));
  }

  /** Also true when the server was removed. The retried call then reports that. */
  private hasChanged(wait: Wait): boolean {
    const missing = missingConnectionOf(wait);
    const server = missing && this.integrations.named(missing.name);
    const { askerId } = this.context.repos.turns.get(wait.turnId);
    return (
      missing?.stamp !== (server ? this.integrations.accounts.stampOf(connectionOf(server, askerId)) : "")
    );
  }

  private tracked<T>(work: Promise<T>): Promise<T> {
    this.underWay.add(work);
    return work.finally(() => this.underWay.delete(work));
  }
}
