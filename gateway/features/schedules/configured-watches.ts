import { isDeepStrictEqual } from "node:util";
import {
  halt,
  haltStrandedWatches,
  remove,
  switchOn,
} from "../../../runtime/capabilities/schedules/controls.ts";
import { define } from "../../../runtime/capabilities/schedules/define.ts";
import type { Definition } from "../../../runtime/capabilities/schedules/definition.ts";
import { keepTrigger } from "../../../runtime/capabilities/schedules/triggers.ts";
import { whyUnheard } from "../../../runtime/capabilities/schedules/watch/define.ts";
import { lifetime } from "../../../runtime/core/async.ts";
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { LocalizedText } from "../../../runtime/core/language/phrase.ts";
import type { ChannelStatus } from "../../connections/open-channel.ts";
import type { FeatureDeps } from "../../feature.ts";
import { isWebhook, type WatchConfig } from "./config.ts";
import { say } from "./phrases.ts";

/**
 * Keeps the stored watches in line with foyer.yaml and with their groups. One that cannot work is reported to the
 * owners and in the status, and starts by itself once its cause is mended.
 */
export class ConfiguredWatches {
  private readonly life = lifetime();
  private readonly troubles = new Map<string, LocalizedText>();
  private reviewing = Promise.resolve();

  constructor(private readonly deps: FeatureDeps) {
    deps.admission.on("approved", () => this.review());
    // Only a channel that is connected can say what its platform keeps from the bot.
    const seen = new WeakSet<ChannelStatus>();
    deps.connections.changes.on("change", () => {
      const statuses = deps.connections.all().flatMap(({ openChannel }) => openChannel?.status ?? []);
      const fresh = statuses.filter((status) => status.state === "connected" && !seen.has(status));
      for (const status of fresh) seen.add(status);
      if (fresh.length > 0 && this.configured().length > 0) this.review();
    });
  }

  review(): void {
    const { signal } = this.life;
    this.reviewing = this.reviewing
      .then(() => (signal.aborted ? undefined : this.follow(this.configured())))
      .catch((error: unknown) => {
        if (!signal.aborted) this.deps.context.owners.reportFault(error, "applying the watches");
      });
  }

  problems(): string[] {
    return [...this.troubles.values()].map(String);
  }

  stop(): void {
    this.life.abort();
  }

  private configured(): WatchConfig[] {
    return this.deps.context.config.current.triggers.flatMap((trigger) =>
      isWebhook(trigger) ? [] : trigger,
    );
  }

  private async follow(configured: readonly WatchConfig[]): Promise<void> {
    const { scheduling } = this.deps.runtime;
    const names = new Set(configured.map(({ name }) => name));
    for (const name of this.troubles.keys()) if (!names.has(name)) this.troubles.delete(name);
    if (names.size === 0 && scheduling.schedules.watches().length === 0) return;

    await this.write(() => {
      for (const watch of scheduling.schedules.watches())
        if (watch.trigger && !names.has(watch.trigger)) remove(watch, scheduling);
      haltStrandedWatches(scheduling);
    });
    await Promise.all(configured.map((watch) => this.apply(watch)));
  }

  private async apply({ name, spec }: WatchConfig): Promise<void> {
    const { scheduling, findDestination, clock } = this.deps.runtime;
    try {
      const { chat } = await this.write(() => findDestination(spec.watch.chat));
      const asking = { authorId: 0, isOwner: true, chat, thread: "", at: clock.now() };
      const definition = await define({ ...spec, name }, {}, asking, scheduling);
      // It may have been deleted meanwhile.
      await this.write(
        () => this.configured().some((watch) => watch.name === name) && this.keep(definition, chat),
      );
      // It stays on, so that it works as soon as the platform's side is mended.
      this.report(name, definition.watch && (await whyUnheard(definition.watch, scheduling)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const stored = scheduling.schedules.ofTrigger(name);
      if (stored?.watch && stored.state === "active")
        await this.write(() => halt(stored, error.words, scheduling));
      this.report(name, stored?.watch ? undefined : error.words);
    }
  }

  /** One that a person has paused stays so. */
  private keep(definition: Definition, { id: chatId }: Chat): void {
    const { scheduling, repos } = this.deps.runtime;
    const chat = repos.chats.get(chatId);
    if (chat.unconfirmed)
      throw new Refusal(
        say`Outsiders have joined its group. An owner can send \`!approve external\` there to go on.`,
      );

    const before = scheduling.schedules.ofTrigger(definition.name);
    const schedule = scheduling.schedules.get(keepTrigger(definition, chat, scheduling));
    const isNewToChat = !isDeepStrictEqual(before?.watch, schedule.watch);
    if (before?.pauseReason || (isNewToChat && schedule.state === "active")) switchOn(schedule, scheduling);
  }

  private report(name: string, problem: LocalizedText | undefined): void {
    const before = this.troubles.get(name);
    if (!problem) return void this.troubles.delete(name);
    const text = say`The watch \`${name}\` in foyer.yaml cannot work. ${problem}`;
    this.troubles.set(name, text);
    if (String(before) !== String(text) && !this.life.signal.aborted)
      this.deps.context.owners.warn(text, "markdown");
  }

  private write<T>(work: () => T): Promise<T> {
    return this.deps.context.repos.store.persist(work, this.life.signal);
  }
}
