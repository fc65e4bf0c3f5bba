import { on } from "node:events";
import type { Worker } from "node:worker_threads";
import { startThread } from "../threads.ts";

type Value = string | number | Uint8Array | null;
/** An object binds the `@names` of a statement. */
export type Parameter = Value | Readonly<Record<string, Value>>;

export type SideRequest =
  | { readonly sql: string; readonly parameters: readonly Parameter[] }
  | { readonly transaction: readonly string[] };

export type SideAnswer = { rows: unknown[] } | { message: string; code: string | undefined };

/** A second connection, on a thread of its own, for statements that go through whole tables. It sees what is committed. */
export class SideConnection {
  private readonly thread: Worker;
  private readonly answers: AsyncIterator<SideAnswer[]>;

  constructor(path: string) {
    this.thread = startThread("runtime/core/store/side-thread", { workerData: path });
    this.answers = on(this.thread, "message");
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Promise<Row[]> {
    return this.ask({ sql, parameters }) as Promise<Row[]>;
  }

  /** Runs all of the statements, or none. */
  async transact(statements: readonly string[]): Promise<void> {
    await this.ask({ transaction: statements });
  }

  async close(): Promise<void> {
    await this.thread.terminate();
  }

  private async ask(request: SideRequest): Promise<unknown[]> {
    this.thread.postMessage(request);
    const answer: SideAnswer | undefined = (await this.answers.next()).value?.[0];
    if (!answer) throw new Error("The database's second thread has ended.");
    if ("rows" in answer) return answer.rows;
    throw Object.assign(new Error(answer.message), { code: answer.code });
  }
}
