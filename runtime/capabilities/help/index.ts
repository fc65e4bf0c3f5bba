import type { Capability, CapabilityDeps } from "../capability.ts";

/** Lets the agent explain the chat commands, wherever there is someone to type them. */
export function open({ commandUsages }: CapabilityDeps): Capability {
  const line = (): string =>
    `People can type these commands, also with ! for /. You cannot run them: ${commandUsages().join(", ")}.`;
  return { context: { standing: (chat) => (chat.unattended ? "" : line()) } };
}
