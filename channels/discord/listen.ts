import { z } from "zod";
import { ChannelError, type Inbox } from "../port.ts";
import type { Api } from "./api.ts";
import type { Directory } from "./directory.ts";
import { Events } from "./events.ts";
import { trustedUrl } from "./hosts.ts";
import { fetchApplication, identityOf } from "./identity.ts";
import {
  endsSession,
  failureOf,
  fetchGateway,
  identifyFrame,
  pauseBeforeLogin,
  resumeFrame,
  type Session,
} from "./logins.ts";
import { identified, listOf, rawUser } from "./payloads.ts";
import { type Dispatch, type Ending, Socket } from "./socket.ts";

const readySchema = z.object({
  user: rawUser,
  session_id: z.string(),
  resume_gateway_url: z.string(),
  guilds: listOf(identified),
});

/** Holds one connection at a time, and takes up the session where the last one left it. */
export class Listener {
  readonly #api: Api;
  readonly #directory: Directory;
  readonly #events: Events;
  #session: Session | undefined;

  constructor(api: Api, directory: Directory) {
    this.#api = api;
    this.#directory = directory;
    this.#events = new Events(api, directory);
  }

  async listen(inbox: Inbox, signal: AbortSignal): Promise<void> {
    try {
      await this.#connect(inbox, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async #connect(inbox: Inbox, signal: AbortSignal): Promise<void> {
    const { settings } = this.#api;
    const gateway = await fetchGateway(this.#api, signal);
    const app = await fetchApplication(this.#api, signal);
    const resumed = this.#session;
    const login = resumed ? resumeFrame(settings.token, resumed) : identifyFrame(settings.token, gateway);
    const url = trustedUrl(resumed?.url ?? gateway.url, "gateway", settings);

    let isConnected = false;
    const ending = await this.#hold(url, login, signal, async (event) => {
      if (event.name === "READY") this.#begin(event);
      if (!this.#session) return;
      if (!isConnected) inbox.connected(identityOf(await this.#directory.self(signal), app));
      isConnected = true;
      await this.#events.deliver(event, inbox, signal);
      this.#session = { ...this.#session, sequence: event.sequence };
    });

    // A session that could not be resumed is not tried again. Catching up makes good what it held.
    if (signal.aborted || !isConnected || endsSession(ending)) this.#session = undefined;
    const wasTurnedAway = !resumed && !isConnected && ending.kind === "invalidSession";
    const failure = failureOf(ending, this.#session ? 0 : pauseBeforeLogin(gateway, wasTurnedAway));
    if (failure) throw failure;
  }

  /** Takes events one after the other. Once one has failed, no later one is taken. */
  async #hold(
    url: URL,
    login: object,
    signal: AbortSignal,
    take: (event: Dispatch) => Promise<void>,
  ): Promise<Ending> {
    signal.throwIfAborted();
    let ended: (ending: Ending) => void = () => {};
    const end = new Promise<Ending>((resolve) => {
      ended = resolve;
    });
    const stop = (): void => ended({ kind: "asked" });
    const failed = (error: unknown): Ending => ({ kind: "failed", error });

    let steps = Promise.resolve();
    const socket = new Socket(url, this.#api.network.agent, login, {
      ended,
      dispatch(event): void {
        steps = steps.then(() => take(event));
        steps.catch((error: unknown) => ended(failed(error)));
      },
    });

    signal.addEventListener("abort", stop);
    const ending = await end;
    signal.removeEventListener("abort", stop);
    await socket.close(signal.aborted ? "goodbye" : "cut");
    return steps.then(() => ending, failed);
  }

  #begin({ data, sequence }: Dispatch): void {
    const ready = readySchema.safeParse(data).data;
    if (!ready) throw new ChannelError("Discord's gateway did not describe a session.");
    this.#session = { id: ready.session_id, url: ready.resume_gateway_url, sequence };
    this.#directory.reset(ready.user);
    this.#events.expect(ready.guilds.map((guild) => guild.id));
  }
}
