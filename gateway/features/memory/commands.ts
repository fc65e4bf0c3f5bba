import { isMemoryName } from "../../../runtime/capabilities/memory/entry-refs.ts";
import { MAX_QUERY_LENGTH } from "../../../runtime/capabilities/memory/reading-tools.ts";
import { MAX_ENTRY_LENGTH } from "../../../runtime/capabilities/memory/writing-tools.ts";
import { type LocalizedText, lines } from "../../../runtime/core/language/phrase.ts";
import { grouped, sliceWhole } from "../../../runtime/core/text.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import { type Command, type Invocation, typeCall } from "../../ingress/commands.ts";
import { say } from "./phrases.ts";

/** The colon is required, since "shared folders are on the NAS" is an ordinary thing to remember. */
const SHARED = /^shared\s*[:：]\s*/i;

export function memoryCommands({ repos, memory }: Runtime): Command[] {
  function remember([typed = ""]: readonly string[], invocation: Invocation): LocalizedText | undefined {
    const text = typed.replace(SHARED, "");
    if (!text) {
      return lines(
        say`\`!remember TEXT\` keeps something for this chat.`,
        say`\`!remember shared: TEXT\` keeps it for the whole team, if an owner agrees.`,
      );
    }
    if (text.length > MAX_ENTRY_LENGTH)
      return say`An entry takes up to ${grouped(MAX_ENTRY_LENGTH)} characters. Please save that in parts.`;
    return typeCall(repos, invocation, "memory_save", { text, shared: SHARED.test(typed) });
  }

  function search([query = ""]: readonly string[], invocation: Invocation): undefined {
    return typeCall(repos, invocation, "memory_search", { query: sliceWhole(query, 0, MAX_QUERY_LENGTH) });
  }

  /** Words that fit several entries, or only a part of one, bring up the candidates with their names. */
  function forget([typed = ""]: readonly string[], invocation: Invocation): LocalizedText | undefined {
    const said = typed.replace(/^[`*]+|[`*:]+$/g, "");
    const isName = isMemoryName(said) && said.length < 1000;
    const name = isName ? said : memory.onlyEntryWith(invocation.chat, said)?.name;
    return name ? typeCall(repos, invocation, "memory_forget", { name }) : search([said], invocation);
  }

  return [
    { name: "remember", arguments: "TEXT", summary: say`keep something for later`, run: remember },
    { name: "memory", arguments: "[WORDS]", summary: say`what I remember here`, run: search },
    { name: "forget", arguments: "WORDS", summary: say`remove something from memory`, run: forget },
  ].map((command) => ({ ...command, takesText: true }));
}
