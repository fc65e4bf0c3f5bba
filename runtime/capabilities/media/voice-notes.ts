import PQueue from "p-queue";
import { type StoredAttachment, withTranscripts } from "../../core/chats/attachments.ts";
import { Refusal } from "../../core/errors.ts";
import { mapWords, say, sentences, type Words } from "../../core/language/phrase.ts";
import { shorten } from "../../core/text.ts";
import type { Turn } from "../../core/turns/turns.ts";
import type { Errands } from "./errands.ts";
import { BudgetSpent } from "./meter.ts";
import type { MediaParts } from "./parts.ts";
import { transcribeFile } from "./transcription.ts";

const AT_ONCE = 8;
/** Some two hours of speech. */
const MAX_TRANSCRIPT_LENGTH = 100_000;

/**
 * Turns the voice notes that ask for a turn into their messages' text, before the turn begins. From then on they
 * are searched, exported and erased as if they had been typed.
 */
export class VoiceNotes {
  private readonly slots = new PQueue({ concurrency: AT_ONCE });

  constructor(
    private readonly parts: MediaParts,
    private readonly errands: Errands,
  ) {}

  /** Call it once the turn's files are downloaded. Resolves when each note has its transcript, or is given up. */
  async settledFor(turn: Turn): Promise<void> {
    for (const note of this.parts.records.attachments.unheardIn(turn.id)) {
      const { path } = note;
      if (path) await this.errands.run((signal) => this.slots.add(() => this.hear(note, path, turn, signal)));
    }
  }

  private async hear(note: StoredAttachment, path: string, turn: Turn, signal: AbortSignal): Promise<void> {
    const { store, turns, attachments } = this.parts.records;
    if (signal.aborted || turns.get(turn.id).state !== "queued") return;
    try {
      const words = await this.wordsIn(path, turn, signal);
      await store.persist(() => this.keep(note, words), signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      await store.persist(() => {
        const isWanted = attachments.markHeard(note.id, null);
        // The turn meets the same budget at once, and ends with the usual notices.
        if (isWanted && !(error instanceof BudgetSpent)) this.tell(turn, error.words);
      }, signal);
    }
  }

  /** Speaking needs no permission, as typing needs none, but a rule can deny it. */
  private async wordsIn(path: string, turn: Turn, signal: AbortSignal): Promise<string> {
    const { gate, workspaces, settings } = this.parts;
    const asker = gate.askerOf(turn);
    const resource = settings().media.transcription?.model ?? "";
    if (gate.judge({ scope: "media.transcribe", resource, free: true }, asker).verdict === "deny")
      throw new Refusal(say`A rule denies media.transcribe here.`);

    const { root } = workspaces.ownFolder(asker.chat);
    const words = await transcribeFile({ root, path }, turn, this.parts, signal);
    if (!words) throw new Refusal(say`I heard no words in it.`);
    return shorten(words, MAX_TRANSCRIPT_LENGTH);
  }

  private keep({ id, messageId }: StoredAttachment, transcript: string): void {
    const { attachments, messages } = this.parts.records;
    if (attachments.markHeard(id, transcript))
      messages.edit(messageId, withTranscripts(messages.get(messageId).text, [{ transcript }]));
  }

  /** With nothing else to answer, the turn ends here and no model is asked. */
  private tell(turn: Turn, problem: Words): void {
    const { messages, attachments, turns } = this.parts.records;
    if (turns.get(turn.id).state !== "queued") return;
    const cause = mapWords(problem, this.parts.messenger.literal);
    const text = sentences(
      say`I could not transcribe the voice message.`,
      cause,
      say`You can type it instead.`,
    );

    const hasMore =
      attachments.unheardIn(turn.id).length > 0 ||
      messages
        .ofTurn(turn.id)
        .some(({ id, text }) => text || attachments.ofMessage(id).some((file) => !file.isVoice));
    if (hasMore) turns.notify(turn, { kind: "notice", text });
    else turns.end(turn.id, "failed", text);
  }
}
