import { z } from "zod";
import type { Notes } from "../port.ts";
import { parseExactly } from "./updates.ts";

const noteSchema = z.object({ botId: z.string(), value: z.string(), at: z.number().optional() });

type Note = z.infer<typeof noteSchema>;

/** What outlasts a restart. Each note names its bot, since a new scan can make another, to which none applies. */
export class Session {
  constructor(
    private readonly notes: Notes,
    private readonly botId: string,
  ) {}

  get cursor(): string {
    return this.read("cursor")?.value ?? "";
  }

  moveCursor(cursor: string): Promise<void> {
    return this.write("cursor", cursor);
  }

  /** The token of a person's newest message, which everything sent to them has to echo. */
  contextOf(userId: string): string | undefined {
    return this.read(`context ${userId}`)?.value;
  }

  /** A message that comes again does not bring its old token back. */
  async keepContext(userId: string, token: string, sentAt: number): Promise<void> {
    const key = `context ${userId}`;
    if (sentAt >= (this.read(key)?.at ?? 0)) await this.write(key, token, sentAt);
  }

  private read(key: string): Note | undefined {
    const note = noteSchema.safeParse(parseExactly(this.notes.get(key) ?? "")).data;
    return note?.botId === this.botId ? note : undefined;
  }

  private async write(key: string, value: string, at?: number): Promise<void> {
    const note = JSON.stringify({ botId: this.botId, value, at });
    if (note !== this.notes.get(key)) await this.notes.set(key, note);
  }
}
