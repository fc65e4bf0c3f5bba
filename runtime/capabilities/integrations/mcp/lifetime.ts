import { lifetime } from "../../../core/async.ts";
import { Refusal } from "../../../core/errors.ts";

const MAX_BYTES = 32 * 1024 * 1024;

/** A session's life. It ends, with the reason, when its server dies or floods, or when Foyer is done with it. */
export class SessionLifetime {
  private readonly life = lifetime();
  private bytes = 0;

  get signal(): AbortSignal {
    return this.life.signal;
  }

  end(reason: unknown): void {
    this.life.abort(reason);
  }

  /** Each call resets the limit on how much the server may send. */
  reset(): void {
    this.bytes = 0;
  }

  count(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes > MAX_BYTES) this.end(new Refusal("It sent more than 32 MB at once, and was stopped."));
  }
}

/** The session is gone at the server, and the request was not acted on. A new session can repeat it. */
export class SessionLost extends Error {}
