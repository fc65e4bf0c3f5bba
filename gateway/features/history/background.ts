import { lifetime } from "../../../runtime/core/async.ts";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { LocalizedText } from "../../../runtime/core/language/phrase.ts";
import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { chatLabel } from "../../labels.ts";
import { say } from "./phrases.ts";

/** Lets the channels open first. */
const RESUME_AFTER_MS = 10 * SECOND_MS;

/** Runs the imports that owners ask for in a chat, one at a time. One that a stop cut short runs again at the next start. */
export function importsFromChat({
  context,
  connections,
  commands,
  recorder,
  admission,
}: FeatureDeps): OpenFeature {
  const { repos, owners, clock } = context;
  const life = lifetime();
  let running = Promise.resolve();
  let cancelResume = (): void => {};

  async function outcomeOf(id: number, since: number): Promise<LocalizedText> {
    const { Importer } = await import("./importer.ts");
    const chat = repos.chats.get(id);
    let imported = 0;
    try {
      const importer = new Importer(context, connections, commands, recorder);
      for await (const progress of importer.run(chat, since, life.signal)) ({ imported } = progress);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return say`The import of ${chatLabel(chat)} has failed: ${error.words} Send \`!approve history\` there to try again.`;
    }
    return say`I have imported ${imported} earlier messages of ${chatLabel(chat)}.`;
  }

  async function runNext(): Promise<void> {
    const next = life.signal.aborted ? undefined : repos.chats.nextImport();
    if (!next) return;
    const outcome = await outcomeOf(next.id, next.since);
    if (life.signal.aborted) return;
    await repos.store.persist(() => {
      repos.chats.setImport(next.id, null);
      owners.tell(outcome);
    }, life.signal);
    await runNext();
  }

  function wake(): void {
    running = running.then(runNext).catch((error: unknown) => {
      if (!life.signal.aborted) owners.reportFault(error, "importing a group's history");
    });
  }

  admission.on("importing", wake);
  return {
    start() {
      if (repos.chats.nextImport()) cancelResume = clock.after(RESUME_AFTER_MS, wake);
    },
    stop() {
      cancelResume();
      life.abort();
      return running;
    },
  };
}
