import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { demand, toWire } from "./rules.ts";

const HOLD_MS = 35_000;

/** All that was ever sent to the bot. A cursor is a place in it, and an empty one replays it from the start. */
export class Feed {
  readonly entries = [];
  /** How many entries the bot's cursor has passed. */
  passed = 0;

  readonly #name = randomUUID();
  readonly #waiting = new Map<ServerResponse, number>();
  #garbage = false;

  get polled(): boolean {
    return this.#waiting.size > 0;
  }

  add(...entries: unknown[]): void {
    this.entries.push(...entries);
    this.#flush();
  }

  /** The next poll gets an answer that is not JSON. */
  garble(): void {
    this.#garbage = true;
    this.#flush();
  }

  poll(cursor: string, response: ServerResponse): void {
    const [name, place] = cursor === "" ? [this.#name, 0] : atob(cursor).split(" ");
    demand(name === this.#name, "the cursor is another bot's");
    this.passed = Math.max(this.passed, Number(place));

    const timer = setTimeout(() => this.#answer(response), HOLD_MS);
    response.once("close", () => {
      clearTimeout(timer);
      this.#waiting.delete(response);
    });
    this.#waiting.set(response, Number(place));
    this.#flush();
  }

  /** Ends the waiting polls as when their time is up, or with `answer`. */
  release(answer?: object): void {
    for (const response of this.#waiting.keys()) this.#answer(response, answer && toWire(answer));
  }

  #flush(): void {
    for (const [response, place] of this.#waiting) {
      if (this.#garbage) this.#answer(response, '{"msgs":[{"\u0001');
      else if (place < this.entries.length) this.#answer(response);
      this.#garbage = false;
    }
  }

  #answer(response: ServerResponse, body?: string): void {
    const msgs = this.entries.slice(this.#waiting.get(response));
    const cursor = msgs.length > 0 ? btoa(`${this.#name} ${this.entries.length}`) : "";
    this.#waiting.delete(response);
    response.end(body ?? toWire({ msgs, get_updates_buf: cursor, longpolling_timeout_ms: HOLD_MS }));
  }
}
