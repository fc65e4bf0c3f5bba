import type { LocalizedText } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import type { Subject } from "../permissions/audit.ts";
import type { Settings } from "../settings.ts";
import type { ToolRegistry } from "./registry.ts";

type Call = Pick<Subject, "tool" | "arguments">;

const GO_ON = say`say “continue” if I should go on`;

/** The sentence that ends the task, if it has taken all its steps. */
export function stepCapReached(
  taken: number,
  { stepsPerTurn }: Settings["limits"],
): LocalizedText | undefined {
  return taken >= stepsPerTurn ? say`I stopped after ${stepsPerTurn} steps; ${GO_ON}.` : undefined;
}

/** The sentence that ends the task, if one more call would pass one of its caps. */
export function capReached(
  next: Call,
  earlier: readonly (Call & { readonly isOwn: 0 | 1 })[],
  tools: ToolRegistry,
  limits: Settings["limits"],
): LocalizedText | undefined {
  if (earlier.length >= limits.toolCallsPerTurn)
    return say`I stopped after ${limits.toolCallsPerTurn} tool calls; ${GO_ON}.`;

  const sends = ({ tool }: Call): boolean => tools.find(tool)?.sendsMessage === true;
  if (sends(next) && earlier.filter(sends).length >= limits.messagesPerTurn) {
    return say`I stopped after sending ${limits.messagesPerTurn} messages and files in one turn; ${GO_ON}.`;
  }

  // Running the tests again after an edit or a wait is no loop, so only repeats since the last of those count.
  const own = earlier.filter(({ isOwn }) => isOwn);
  const isSame = (call: Call): boolean => call.tool === next.tool && call.arguments === next.arguments;
  const lastChange = own.findLastIndex((call) => {
    const tool = tools.find(call.tool);
    return tool?.waits || (!isSame(call) && tool?.readOnly === false);
  });
  if (own.slice(lastChange + 1).filter(isSame).length >= limits.repeatedCalls) {
    return say`I stopped because I was making the same tool call over and over (${limits.repeatedCalls} times); try asking in another way.`;
  }
  return undefined;
}
