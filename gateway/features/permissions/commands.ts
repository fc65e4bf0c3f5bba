import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { joined, lines, type Words } from "../../../runtime/core/language/phrase.ts";
import type { Answer, ApprovalService } from "../../../runtime/core/permissions/approvals.ts";
import { DECISION, DURATIONS } from "../../../runtime/core/turns/waits.ts";
import type { Basics } from "../../basics.ts";
import { durationLabel, needsLabel } from "../../egress/approval-card.ts";
import type { ChatHerald } from "../../egress/notifier.ts";
import type { Admission } from "../../ingress/admission.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import { doorkeeper } from "../people/admission-commands.ts";
import { say } from "./phrases.ts";

const MAX_LISTED = 20;

/** One pair of commands decides both tool calls and who is let in. The code says which. */
export function decisionCommands(
  basics: Basics,
  desk: ApprovalService,
  herald: ChatHerald,
  admission: Admission,
): Command[] {
  const { records } = basics;
  const door = doorkeeper(basics, admission);

  function command(name: "approve" | "deny", summary: Words): Command {
    return {
      name,
      summary,
      arguments: "[CODE]",
      worksOutside: (role) => role === "owner",
      run(words, invocation) {
        const [code = "", ...rest] = words;
        const approval = records.waits.find(code);
        if (approval) {
          const answer = name === "deny" ? "deny" : durationIn(rest);
          const ruling = desk.decide(approval, invocation.account, answer);
          if ("refusal" in ruling) return ruling.refusal;
          return answer === "deny"
            ? say`Declined ${approval.id}.`
            : say`Approved ${approval.id}: ${durationLabel(answer)}.`;
        }
        if (words.length === 0 && !isGroup(invocation.chat)) return waitingFor(invocation);
        return invocation.role === "owner"
          ? door[name](words, invocation.chat)
          : say`Only an owner can do that.`;
      },
    };
  }

  function waitingFor({ account, role }: Invocation): Words {
    const approvals = records.waits.pending(DECISION).filter((approval) => desk.mayDecide(account, approval));
    for (const approval of approvals.slice(0, MAX_LISTED)) herald.showCard(approval, [account]);
    const waiting = [
      ...approvals.map(({ id, request }) => joined([`- \`${id}\`: `, needsLabel(request.needs)])),
      ...(role === "owner" ? door.waiting() : []),
    ];
    if (waiting.length === 0) return say`Nothing is waiting for you.`;
    return lines(
      say`Waiting for \`!approve CODE\` or \`!deny CODE\`:`,
      ...waiting.slice(0, MAX_LISTED),
      waiting.length > MAX_LISTED && say`- and ${waiting.length - MAX_LISTED} more`,
    );
  }

  return [
    command("approve", say`allow a request, or list those that wait for you`),
    command("deny", say`decline a request`),
  ];
}

function durationIn(words: readonly string[]): Answer {
  const duration = DURATIONS.find((candidate) => candidate === (words.join(" ").toLowerCase() || "once"));
  if (!duration) throw new Refusal(say`After the code comes one of: ${DURATIONS.join(", ")}.`);
  return duration;
}
