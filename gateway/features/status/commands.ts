import { literal } from "../../../formatters/literal.ts";
import { NO_MODEL } from "../../../runtime/core/agents/builtin/agent.ts";
import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { joined, type LocalizedText, lines, mapText } from "../../../runtime/core/language/phrase.ts";
import { choiceAt } from "../../../runtime/core/turns/model-choice.ts";
import type { Turn } from "../../../runtime/core/turns/turns.ts";
import type { WaitService } from "../../../runtime/core/turns/wait-service.ts";
import { DECISION, type Wait } from "../../../runtime/core/turns/waits.ts";
import type { GatewayContext } from "../../context.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import { problemText } from "../../labels.ts";
import type { Status } from "../../status.ts";
import { modelName } from "../conversations/choice-commands.ts";
import { say } from "./phrases.ts";

const MAX_LISTED = 20;
const ROLES = { owner: say`owner`, member: say`member`, guest: say`guest` };
const STATES = {
  connecting: say`connecting.`,
  connected: say`connected.`,
  reconnecting: say`reconnecting.`,
  stopped: say`stopped.`,
};

export function statusCommand(
  { repos, config }: GatewayContext,
  waits: WaitService,
  readStatus: () => Status,
): Command {
  function aboutHere({ chat, threadRef, account, role }: Invocation): LocalizedText {
    const { agent, model } = choiceAt(threadRef, repos, config.current);
    const turnOf = ({ turnId }: Wait): Turn => repos.turns.get(turnId);
    // What a token's session waits for is its holder's business.
    const waiting = repos.waits
      .pendingIn(chat.id)
      .filter((wait) => turnOf(wait).tokenId === null || turnOf(wait).thread === threadRef.thread);
    const open = new Set(repos.turns.open().flatMap((turn) => (turn.chatId === chat.id ? turn.originId : [])))
      .size;
    const kind = chat.external ? say`external` : say`internal`;
    return lines(
      say`- You: ${ROLES[role]} (\`${account}\`)`,
      isGroup(chat) && say`- This group: \`${String(chat.mode)}\`, ${kind} (\`${chat.address}\`)`,
      agent !== "builtin" && say`- Agent: \`${agent}\``,
      say`- Model: ${model ? joined([`\`${model.id}\` (`, modelName(model), ")"]) : NO_MODEL}`,
      say`- Working on: ${[say`nothing`, say`1 request`][open] ?? say`${open} requests`}`,
      ...waiting
        .slice(0, MAX_LISTED)
        .map(
          (wait) =>
            say`- Waiting for ${mapText(waits.kindOf(wait).label(wait), literal)}. \`!stop ${wait.id}\` cancels it.`,
        ),
      waiting.length > MAX_LISTED && say`- and ${waiting.length - MAX_LISTED} more`,
    );
  }

  return {
    name: "status",
    summary: say`who you are to me, and what I am doing`,
    run(_words, invocation) {
      // Only an owner's direct chat hears of the rest of the installation.
      const isPrivate = invocation.role === "owner" && !isGroup(invocation.chat);
      return lines(
        aboutHere(invocation),
        isPrivate && aboutInstallation(readStatus(), repos.waits.pending(DECISION)),
      );
    },
  };
}

function aboutInstallation(
  { version, channels, undelivered, requests, problems }: Status,
  approvals: readonly Wait[],
): LocalizedText {
  return lines(
    "",
    `**Foyer ${version}**`,
    ...channels.map(({ id, state, problem, warnings }) => {
      const notes = [...(problem ? [problem] : []), ...warnings].map(problemText);
      return joined([`- \`${id}\`:`, STATES[state], ...notes], " ");
    }),
    approvals.length > 0 &&
      say`- Waiting for approval: ${approvals
        .slice(0, MAX_LISTED)
        .map(({ id }) => id)
        .join(", ")}. \`!approve\` lists them.`,
    requests.length > 0 && say`- Waiting to be let in: ${requests.length}. \`!approve\` lists them.`,
    undelivered.length > 0 && say`- Undelivered: ${undelivered.length}. \`foyer outbox\` lists them.`,
    ...problems.map((problem) => problem !== String(NO_MODEL) && joined(["- ", problemText(problem)])),
  );
}
