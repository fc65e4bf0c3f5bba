import { literal } from "../../formatters/literal.ts";
import { NO_MODEL } from "../../runtime/core/agents/builtin/agent.ts";
import { modelInUse } from "../../runtime/core/agents/models/settings.ts";
import { isGroup } from "../../runtime/core/chats/chats.ts";
import { counted } from "../../runtime/core/text.ts";
import type { Basics } from "../basics.ts";
import { problemText } from "../labels.ts";
import type { Status } from "../status.ts";
import type { Command, Invocation } from "./commands.ts";

export function statusCommand({ records, config }: Basics, readStatus: () => Status): Command {
  function aboutHere({ chat, spot, account, role }: Invocation): string[] {
    const { models } = config.current;
    const model = modelInUse(models, records.sessions.modelAt(spot));
    const parked = records.approvals.pendingIn(chat.id);
    const open = records.turns.open().filter((turn) => turn.chatId === chat.id);
    return [
      `- You: ${role} (\`${account}\`)`,
      ...(isGroup(chat)
        ? [`- This group: \`${chat.mode}\`, ${chat.external ? "external" : "internal"} (\`${chat.address}\`)`]
        : []),
      `- Model: ${model ? `\`${model.id}\` (${literal(model.model)})` : NO_MODEL}`,
      `- Working on: ${open.length > 0 ? counted(open.length, "request") : "nothing"}`,
      ...(parked.length > 0 ? [`- Waiting for approval: ${parked.map(({ id }) => id).join(", ")}`] : []),
    ];
  }

  return {
    name: "status",
    summary: "who you are to me, and what I am doing",
    run(_words, invocation) {
      // Only an owner's direct chat hears of the rest of the installation.
      const isPrivate = invocation.role === "owner" && !isGroup(invocation.chat);
      return [...aboutHere(invocation), ...(isPrivate ? aboutInstallation(readStatus()) : [])].join("\n");
    },
  };
}

function aboutInstallation({ version, channels, undelivered, requests, problems }: Status): string[] {
  return [
    "",
    `**Foyer ${version}**`,
    ...channels.map(({ id, state, problem, warnings }) => {
      const notes = [problem ?? "", ...warnings].map(problemText).filter(Boolean);
      return [`- \`${id}\`: ${state}.`, ...notes].join(" ");
    }),
    ...(requests.length > 0 ? [`- Waiting to be let in: ${requests.length}. \`!approve\` lists them.`] : []),
    ...(undelivered.length > 0 ? [`- Undelivered: ${undelivered.length}. \`foyer outbox\` lists them.`] : []),
    ...problems.filter((problem) => problem !== NO_MODEL).map((problem) => `- ${problemText(problem)}`),
  ];
}
