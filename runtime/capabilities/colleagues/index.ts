import type { DataRules } from "../../core/data/rules.ts";
import type { Scopes } from "../../core/tools/tool.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import { Asking } from "./asking.ts";
import { Directory } from "./directory.ts";
import { peopleFind } from "./find.ts";
import { say } from "./phrases.ts";

export const scopes: Scopes = {
  "people.read": () => say`looking up colleagues`,
  "people.ask": () => say`asking colleagues`,
};

export interface Colleagues {
  readonly directory: Directory;
  readonly asking: Asking;
}

/** A question goes with its wait when history is swept. */
const data: DataRules = {
  export: (person) => [
    {
      name: "answers.jsonl",
      about: "What you answered when Foyer asked you for a colleague.",
      lines: person.each<string>(
        "SELECT json_object('answer', answer) || char(10) FROM questions WHERE person_id IN them AND answer NOT NULL",
      ),
    },
  ],
  erase: (person) => void person.run("UPDATE questions SET answer = NULL WHERE person_id IN them"),
  shared: {
    scopePrefix: "people",
    items: (person) =>
      person
        .all<{ text: string; chatId: number }>(
          `SELECT answer AS text, chat_id AS chatId FROM questions JOIN waits ON waits.id = wait_id
           WHERE person_id IN them AND answer NOT NULL`,
        )
        .map(({ text, chatId }) => ({ text, isSeenIn: (chat) => chat.id === chatId })),
    contextLine: { has: "Your question is closed", pattern: /^- ".*" \(person \d+\) answered: .*$/gm },
  },
};

export function open(deps: CapabilityDeps): CapabilityWith<Colleagues> {
  const directory = new Directory(deps);
  const asking = new Asking(deps, directory);
  deps.waits.addKind(asking);
  deps.repos.outbox.on("undelivered", (id) => asking.undelivered(id));
  return {
    service: { directory, asking },
    tools: [peopleFind(deps, directory), asking.tool()],
    data: () => data,
  };
}
