import { isGroup } from "../../runtime/core/chats/chats.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import { DURATIONS } from "../../runtime/core/permissions/approvals.ts";
import type { Answer, ApprovalDesk } from "../../runtime/core/permissions/desk.ts";
import { DURATION_LABELS, needLabel } from "../approvals/card.ts";
import type { ChatHerald } from "../approvals/herald.ts";
import type { Basics } from "../basics.ts";
import type { Doorkeeper } from "./admission.ts";
import type { Command, Invocation } from "./commands.ts";

const MAX_LISTED = 20;

/** One pair of commands decides both tool calls and who is let in. The code says which. */
export function decisionCommands(
  { records }: Basics,
  desk: ApprovalDesk,
  herald: ChatHerald,
  door: Doorkeeper,
): Command[] {
  function command(name: "approve" | "deny", summary: string): Command {
    return {
      name,
      summary,
      arguments: "[CODE]",
      worksOutside: (role) => role === "owner",
      run(words, invocation) {
        const [code = "", ...rest] = words;
        const approval = records.approvals.find(code);
        if (approval) {
          const answer = name === "deny" ? "deny" : durationIn(rest);
          const ruling = desk.decide(approval, invocation.account, answer);
          if ("refusal" in ruling) return ruling.refusal;
          return answer === "deny"
            ? `Declined ${approval.id}.`
            : `Approved ${approval.id}: ${DURATION_LABELS[answer].toLowerCase()}.`;
        }
        if (words.length === 0 && !isGroup(invocation.chat)) return waitingFor(invocation);
        return invocation.role === "owner"
          ? door[name](words, invocation.chat)
          : "Only an owner can do that.";
      },
    };
  }

  function waitingFor({ account, role }: Invocation): string {
    const approvals = records.approvals.pending().filter((approval) => desk.mayDecide(account, approval));
    for (const approval of approvals.slice(0, MAX_LISTED)) herald.showCard(approval, [account]);
    const lines = [
      ...approvals.map(({ id, request }) => `- \`${id}\`: ${request.needs.map(needLabel).join(" and ")}`),
      ...(role === "owner" ? door.waiting() : []),
    ];
    if (lines.length === 0) return "Nothing is waiting for you.";
    const more = lines.length > MAX_LISTED ? [`- and ${lines.length - MAX_LISTED} more`] : [];
    return ["Waiting for `!approve CODE` or `!deny CODE`:", ...lines.slice(0, MAX_LISTED), ...more].join(
      "\n",
    );
  }

  return [
    command("approve", "allow a request, or list those that wait for you"),
    command("deny", "decline a request"),
  ];
}

function durationIn(words: readonly string[]): Answer {
  const duration = DURATIONS.find((candidate) => candidate === (words.join(" ").toLowerCase() || "once"));
  if (!duration) throw new Refusal(`After the code comes one of: ${DURATIONS.join(", ")}.`);
  return duration;
}
