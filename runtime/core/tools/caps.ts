import type { LocalizedText } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import type { Subject } from "../permissions/audit.ts";
import type { Settings } from "../settings.ts";
import type { ToolRegistry } from "./registry.ts";

type EarlierCall = Pick<Subject, "tool" | "arguments">;

/** The sentence that ends the turn, if one more call would pass one of its caps. */
export function capReached(
  next: EarlierCall,
  earlier: readonly EarlierCall[],
  tools: ToolRegistry,
  { limits }: Settings,
): LocalizedText | undefined {
  const goOn = say`say “continue” if I should go on`;
  if (earlier.length >= limits.toolCallsPerTurn)
    return say`I stopped after ${limits.toolCallsPerTurn} tool calls; ${goOn}.`;

  const sends = ({ tool }: EarlierCall): boolean => tools.find(tool)?.sendsMessage === true;
  if (sends(next) && earlier.filter(sends).length >= limits.messagesPerTurn) {
    return say`I stopped after sending ${limits.messagesPerTurn} messages and files in one turn; ${goOn}.`;
  }

  // Running the tests again after an edit is no loop, so only repeats since the last change count.
  const isSame = (call: EarlierCall): boolean => call.tool === next.tool && call.arguments === next.arguments;
  const lastChange = earlier.findLastIndex(
    (call) => !isSame(call) && tools.find(call.tool)?.readOnly === false,
  );
  if (earlier.slice(lastChange + 1).filter(isSame).length >= limits.repeatedCalls) {
    return say`I stopped because I was making the same tool call over and over (${limits.repeatedCalls} times); try asking in another way.`;
  }
  return undefined;
}
