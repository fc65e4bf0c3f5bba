import { NO_MODEL } from "../../../runtime/core/agents/builtin/agent.ts";
import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { joined, type LocalizedText, lines } from "../../../runtime/core/language/phrase.ts";
import { choiceAt } from "../../../runtime/core/turns/model-choice.ts";
import { DECISION } from "../../../runtime/core/turns/waits.ts";
import type { GatewayContext } from "../../context.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import { problemText } from "../../labels.ts";
import type { Status } from "../../status.ts";
import { modelName } from "../conversations/choice-commands.ts";
import { say } from "./phrases.ts";

const ROLES = { owner: say`owner`, member: say`member`, guest: say`guest` };
const STATES = {
  connecting: say`connecting.`,
  connected: say`connected.`,
  reconnecting: say`reconnecting.`,
  stopped: say`stopped.`,
};

export function statusCommand({ repos, config }: GatewayContext, readStatus: () => Status): Command {
  function aboutHere({ chat, threadRef, account, role }: Invocation): LocalizedText {
    const { agent, model } = choiceAt(threadRef, repos, config.current);
    const parked = repos.waits.pendingIn(chat.id);
    const asked = parked.flatMap(({ id, kind }) => (kind === DECISION ? id : []));
    const signIns = parked.length - asked.length;
    const open = repos.turns.open().filter((turn) => turn.chatId === chat.id).length;
    const kind = chat.external ? say`external` : say`internal`;
    return lines(
      say`- You: ${ROLES[role]} (\`${account}\`)`,
      isGroup(chat) && say`- This group: \`${String(chat.mode)}\`, ${kind} (\`${chat.address}\`)`,
      agent !== "builtin" && say`- Agent: \`${agent}\``,
      say`- Model: ${model ? joined([`\`${model.id}\` (`, modelName(model), ")"]) : NO_MODEL}`,
      say`- Working on: ${[say`nothing`, say`1 request`][open] ?? say`${open} requests`}`,
      asked.length > 0 && say`- Waiting for approval: ${asked.join(", ")}`,
      signIns > 0 && say`- Waiting for a sign-in: ${signIns}`,
    );
  }

  return {
    name: "status",
    summary: say`who you are to me, and what I am doing`,
    run(_words, invocation) {
      // Only an owner's direct chat hears of the rest of the installation.
      const isPrivate = invocation.role === "owner" && !isGroup(invocation.chat);
      return lines(aboutHere(invocation), isPrivate && aboutInstallation(readStatus()));
    },
  };
}

function aboutInstallation({ version, channels, undelivered, requests, problems }: Status): LocalizedText {
  return lines(
    "",
    `**Foyer ${version}**`,
    ...channels.map(({ id, state, problem, warnings }) => {
      const notes = [...(problem ? [problem] : []), ...warnings].map(problemText);
      return joined([`- \`${id}\`:`, STATES[state], ...notes], " ");
    }),
    requests.length > 0 && say`- Waiting to be let in: ${requests.length}. \`!approve\` lists them.`,
    undelivered.length > 0 && say`- Undelivered: ${undelivered.length}. \`foyer outbox\` lists them.`,
    ...problems.map((problem) => problem !== String(NO_MODEL) && joined(["- ", problemText(problem)])),
  );
}
