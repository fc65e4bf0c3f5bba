import { literal } from "../../formatters/literal.ts";
import { actionInput, actionUsage } from "../../runtime/capabilities/actions/actions.ts";
import { undoTurn } from "../../runtime/capabilities/files/undo.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import type { Undone } from "../../runtime/core/files/changes.ts";
import { lines, mapWords, say, sentences, type Words } from "../../runtime/core/language/phrase.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Basics } from "../basics.ts";
import { problemText } from "../labels.ts";
import { type Command, type Invocation, threadOf, typeCall } from "./commands.ts";

export function toolCommands({ records, config }: Basics, runtime: Runtime): Command[] {
  const { people, turns, changes } = records;

  function run([name, ...words]: readonly string[], invocation: Invocation): Words | undefined {
    const { actions } = config.current;
    if (actions.length === 0)
      return say`No action is declared. An owner can add one under \`actions\` in foyer.yaml.`;

    const action = actions.find((candidate) => candidate.name === name?.toLowerCase());
    if (!action) {
      // What runs on the host is no business of outsiders.
      if (invocation.chat.external) return say`There is no such action.`;
      return lines(
        sentences(name !== undefined && say`There is no such action.`, say`Send \`!run\` with one of these:`),
        ...actions.map((action) => `- ${literal(actionUsage(action))}: ${literal(action.description)}`),
      );
    }

    let input: unknown;
    try {
      input = actionInput(action, words);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(problemText(error.words)) : error;
    }
    return typeCall(records, invocation, `action_${action.name}`, input);
  }

  function undo(_words: unknown, invocation: Invocation): Words {
    const { spot, account, role, message } = invocation;
    const person = people.meet(account, message.senderName);
    const askerId = role === "owner" ? undefined : person.personId;
    const originId = changes.lastTurn(spot.chatId, threadOf(invocation), askerId);
    if (originId === undefined) return say`There is nothing of yours to undo here.`;
    if (turns.open().some((turn) => turn.originId === originId))
      return say`I am still working on that. Send \`!stop\` first.`;
    return describe(undoTurn(turns.get(originId), person, runtime));
  }

  return [
    {
      name: "run",
      arguments: "[ACTION]",
      summary: say`run an action that an owner has declared, or list them`,
      run,
    },
    { name: "undo", summary: say`take back my last changes to files and memory`, run: undo },
  ];
}

function describe({ restored, removed, kept, lasting }: Undone): Words {
  return lines(
    ...restored.map((label) => say`- Restored ${literal(label)}.`),
    ...removed.map((label) => say`- Removed ${literal(label)}, which was new.`),
    ...kept.map(({ label, reason }) => {
      const cause = mapWords(reason, (text) => literal(text.replace(/\.$/, "")));
      return say`- Left ${literal(label)} as it is: ${cause}.`;
    }),
    ...lasting.map((tool) => say`- I cannot undo what \`${tool}\` did.`),
  );
}
