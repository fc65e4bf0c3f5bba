import { literal } from "../../../formatters/literal.ts";
import { actionInput, actionUsage } from "../../../runtime/capabilities/actions/actions.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { type LocalizedText, lines, sentences } from "../../../runtime/core/language/phrase.ts";
import type { GatewayContext } from "../../context.ts";
import { type Command, type Invocation, typeCall } from "../../ingress/commands.ts";
import { problemText } from "../../labels.ts";
import { say } from "./phrases.ts";

export function actionCommands({ repos, config }: GatewayContext): Command[] {
  function run([name, ...words]: readonly string[], invocation: Invocation): LocalizedText | undefined {
    const { actions } = config.current;
    if (actions.length === 0)
      return say`No action is declared. An owner can add one under \`actions\` in foyer.yaml.`;

    const action = actions.find((candidate) => candidate.name === name?.toLowerCase());
    if (!action) {
      // Outsiders are not told which actions exist on the host.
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
    return typeCall(repos, invocation, `action_${action.name}`, input);
  }

  return [
    {
      name: "run",
      arguments: "[ACTION]",
      summary: say`run an action that an owner has declared, or list them`,
      run,
    },
  ];
}
