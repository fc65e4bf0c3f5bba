import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Runtime } from "../../../runtime/runtime.ts";
import { readFile } from "../../config/home.ts";
import type { GatewayContext } from "../../context.ts";
import { say } from "./phrases.ts";

/** A repair leaves this file in the home, with what was lost. */
export const REPAIRED_NOTE = "repaired";

const DAMAGED = say`Foyer's database is damaged, so some requests will fail. Stop Foyer and run \`foyer repair\` on its server. That keeps a copy and saves all that is whole.`;
const REBUILT = say`Foyer's search index was damaged, and has been rebuilt. Nothing was lost. If this happens again, check the server's disk.`;

/** Receives damage reports from the store and from backups. It repairs a search index, and tells the owners. */
export class DamageWatch {
  /** Set from the first sign of damage until it is mended. */
  problem: string | undefined;

  private running: Promise<void> = Promise.resolve();
  private isStopped = false;

  constructor(
    private readonly context: GatewayContext,
    private readonly runtime: Runtime,
  ) {
    context.repos.store.on("damaged", this.notice);
  }

  /** At the first start after a repair, the owners hear what it could not save. */
  tellOfRepair(): void {
    const note = join(this.context.config.home.root, REPAIRED_NOTE);
    if (!existsSync(note)) return;
    const lost = readFile(note);
    this.context.owners.warn(
      lost
        ? say`Foyer's database was repaired. Some records could not be saved: ${lost}. Memory and files are untouched. Check that people and groups still have the access that they should, with \`foyer people\` and \`foyer chats\`.`
        : say`Foyer's database was repaired, and nothing was lost.`,
    );
    rmSync(note);
  }

  readonly notice = (): void => {
    if (this.problem) return;
    this.problem = String(DAMAGED);
    // Not at once, since the query that found the damage may be inside a write.
    this.running = this.running.then(() => this.repair());
  };

  stop(): Promise<void> {
    this.isStopped = true;
    return this.running;
  }

  private repair(): void {
    if (this.isStopped) return;
    const { repos, owners, log } = this.context;
    let isRepaired = false;
    try {
      isRepaired = repos.store.repairSearchIndexes();
    } catch (err) {
      log.warn({ err }, "The database could not be mended while Foyer runs.");
    }
    if (isRepaired) this.problem = undefined;
    else owners.warn(DAMAGED);

    // An index may have been emptied either way. A stop does not wait, since indexing goes on after the next start.
    const { memory, recall } = this.runtime;
    Promise.all([memory.purge(), recall.index.catchUp()]).then(
      () => isRepaired && !this.isStopped && owners.warn(REBUILT),
      (error: unknown) =>
        isRepaired && !this.isStopped && owners.reportFault(error, "rebuilding the search index"),
    );
  }
}
