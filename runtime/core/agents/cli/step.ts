import type { ToolCall } from "../../turns/transcript.ts";
import { MAX_ANSWER_LENGTH } from "../models/client.ts";
import type { CallTokens } from "../models/cost.ts";
import { endless } from "../models/failure.ts";
import type { ModelSettings } from "../models/settings.ts";
import type { Report } from "./driver.ts";

/** A CLI may call its model again by itself, to prod it after an empty answer or to let it go on talking. */
const MAX_MODEL_CALLS = 3;

/** Puts one step together from a CLI's reports: text, and then either tool calls or the end of the turn. */
export class Step {
  calls: ToolCall[] = [];
  tokens: CallTokens = { input: 0, cached: 0, output: 0 };
  cutOff = false;
  /** What the CLI does next: wait for results, wait for a question, or go on by itself. */
  end: "calls" | "turn" | "unasked" | undefined;
  hasBegun = false;
  private readonly blocks = new Map<string, string>();
  private modelCalls = 0;

  constructor(private readonly model: ModelSettings) {}

  get text(): string {
    return [...this.blocks.values()].filter((text) => text.trim()).join("\n\n");
  }

  add(report: Report): void {
    switch (report.type) {
      case "retrying":
        this.blocks.clear();
        this.calls = [];
        break;
      case "text": {
        const text = (this.blocks.get(report.block) ?? "") + report.delta;
        if (text.length > MAX_ANSWER_LENGTH) throw endless(this.model);
        this.blocks.set(report.block, text);
        this.hasBegun = true;
        break;
      }
      case "call":
        this.calls.push(report.call);
        this.hasBegun = true;
        break;
      case "answered":
        this.count(report.tokens);
        this.cutOff = report.cutOff;
        if (this.cutOff || ++this.modelCalls === MAX_MODEL_CALLS) this.end = "unasked";
        else if (this.calls.length > 0) this.end = "calls";
        break;
      case "ended":
        this.end = "turn";
        break;
    }
  }

  private count({ input, cached, cacheWritten = 0, output }: CallTokens): void {
    const { tokens } = this;
    this.tokens = {
      input: tokens.input + input,
      cached: tokens.cached + cached,
      cacheWritten: (tokens.cacheWritten ?? 0) + cacheWritten,
      output: tokens.output + output,
    };
    this.hasBegun = true;
  }
}
