import { literal } from "../../formatters/literal.ts";
import { actionInput, actionUsage } from "../../runtime/capabilities/actions/actions.ts";
import { undoTurn } from "../../runtime/capabilities/files/undo.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import type { Undone } from "../../runtime/core/files/changes.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Basics } from "../basics.ts";
import { problemText } from "../labels.ts";
import { type Command, type Invocation, threadOf } from "./commands.ts";

export function toolCommands({ records, config }: Basics, runtime: Runtime): Command[] {
  const { people, sessions, turns, changes } = records;

  function run(
    [name, ...words]: readonly string[],
    { spot, account, role, message, chat }: Invocation,
  ): string | undefined {
    const { actions } = config.current;
    if (actions.length === 0)
      return "No action is declared. An owner can add one under `actions` in foyer.yaml.";

    const action = actions.find((candidate) => candidate.name === name?.toLowerCase());
    if (!action) {
      // What runs on the host is no business of outsiders.
      if (chat.external) return "There is no such action.";
      const lines = actions.map(
        (action) => `- ${literal(actionUsage(action))}: ${literal(action.description)}`,
      );
      return [`${name ? "There is no such action. " : ""}Send \`!run\` with one of these:`, ...lines].join(
        "\n",
      );
    }

    let input: unknown;
    try {
      input = actionInput(action, words);
    } catch (error) {
      throw error instanceof Refusal ? new Refusal(problemText(error.message)) : error;
    }
    turns.enqueue(sessions.enter(spot), {
      askerId: people.meet(account, message.senderName).personId,
      askerRole: role,
      replyTo: message.replyTo,
      directCall: { id: "typed", name: `action_${action.name}`, input: JSON.stringify(input) },
    });
    return undefined;
  }

  function undo(_words: unknown, invocation: Invocation): string {
    const { spot, account, role, message } = invocation;
    const person = people.meet(account, message.senderName);
    const askerId = role === "owner" ? undefined : person.personId;
    const originId = changes.lastTurn(spot.chatId, threadOf(invocation), askerId);
    if (originId === undefined) return "There is nothing of yours to undo here.";
    if (turns.open().some((turn) => turn.originId === originId))
      return "I am still working on that. Send `!stop` first.";
    return describe(undoTurn(turns.get(originId), person, runtime));
  }

  return [
    {
      name: "run",
      arguments: "[ACTION]",
      summary: "run an action that an owner has declared, or list them",
      run,
    },
    { name: "undo", summary: "take back my last changes to files", run: undo },
  ];
}

function describe({ restored, removed, kept, lasting }: Undone): string {
  return [
    ...restored.map((label) => `- Restored ${literal(label)}.`),
    ...removed.map((label) => `- Removed ${literal(label)}, which was new.`),
    ...kept.map(
      ({ label, reason }) => `- Left ${literal(label)} as it is: ${literal(reason.replace(/\.$/, ""))}.`,
    ),
    ...lasting.map((tool) => `- I cannot undo what \`${tool}\` did.`),
  ].join("\n");
}
