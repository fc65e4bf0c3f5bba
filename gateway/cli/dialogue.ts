import { createInterface, type Interface } from "node:readline";
import * as prompts from "@clack/prompts";
import { Refusal } from "../../runtime/core/errors.ts";
import { printable } from "./output.ts";

/** Asks in a terminal, and otherwise reads the answers from standard input. It leaves standard output to the result. */
export class Dialogue {
  readonly isTerminal = process.stdin.isTTY === true;
  private reader: Interface | undefined;
  private lines: AsyncIterator<string> | undefined;

  tell(text: string): void {
    process.stderr.write(`${printable(text)}\n`);
  }

  text(message: string): Promise<string> {
    return this.ask(prompts.text, message).then(needed);
  }

  secret(message: string): Promise<string> {
    return this.optionalSecret(message).then(needed);
  }

  optionalSecret(message: string): Promise<string> {
    return this.ask(prompts.password, message);
  }

  /** It never resolves once the input has ended, since the answer may still come another way. */
  async lineThat(fits: (line: string) => boolean, complaint: string): Promise<string> {
    for (let line = await this.nextLine(); line !== undefined; line = await this.nextLine()) {
      if (fits(line)) return line;
      if (line) this.tell(complaint);
    }
    return new Promise(() => {});
  }

  close(): void {
    this.reader?.close();
  }

  private async ask(prompt: typeof prompts.password, message: string): Promise<string> {
    if (!this.isTerminal) {
      this.tell(`${message}:`);
      return (await this.nextLine()) ?? "";
    }
    const answer = await prompt({ message, output: process.stderr });
    if (typeof answer === "symbol") throw new Refusal("Left it there.");
    return answer?.trim() ?? "";
  }

  private async nextLine(): Promise<string | undefined> {
    this.reader ??= createInterface({ input: process.stdin });
    this.lines ??= this.reader[Symbol.asyncIterator]();
    const { done, value } = await this.lines.next();
    return done ? undefined : value.trim();
  }
}

function needed(answer: string): string {
  if (!answer) throw new Refusal("Nothing was entered. Run this again when you have it.");
  return answer;
}
