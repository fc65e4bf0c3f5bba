import { isGroup } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { joined, type LocalizedText, lines } from "../../../runtime/core/language/phrase.ts";
import type { Answer, ApprovalService } from "../../../runtime/core/permissions/approvals.ts";
import { DECISION, DURATIONS } from "../../../runtime/core/turns/waits.ts";
import type { GatewayContext } from "../../context.ts";
import { durationLabel, needsLabel } from "../../egress/approval-card.ts";
import type { ChatNotifier } from "../../egress/notifier.ts";
import type { Admission } from "../../ingress/admission.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import { admissionDecisions } from "../people/admission-commands.ts";
import { say } from "./phrases.ts";

const MAX_LISTED = 20;

/** One pair of commands decides both tool calls and who is let in. The code says which. */
export function decisionCommands(
  context: GatewayContext,
  approvalService: ApprovalService,
  notifier: ChatNotifier,
  admission: Admission,
): Command[] {
  const { repos } = context;
  const decisions = admissionDecisions(context, admission);

  function command(name: "approve" | "deny", summary: LocalizedText): Command {
    return {
      name,
      summary,
      arguments: "[CODE]",
      worksOutside: (role) => role === "owner",
      run(words, invocation) {
        const [code = "", ...rest] = words;
        const approval = repos.waits.find(code);
        if (approval) {
          const answer = name === "deny" ? "deny" : durationIn(rest);
          const result = approvalService.decide(approval, invocation.account, answer);
          if ("refusal" in result) return result.refusal;
          return answer === "deny"
            ? say`Declined ${approval.id}.`
            : say`Approved ${approval.id}: ${durationLabel(answer)}.`;
        }
        if (words.length === 0 && !isGroup(invocation.chat)) return waitingFor(invocation);
        return invocation.role === "owner"
          ? decisions[name](words, invocation.chat)
          : say`Only an owner can do that.`;
      },
    };
  }

  function waitingFor({ account, role }: Invocation): LocalizedText {
    const approvals = repos.waits
      .pending(DECISION)
      .filter((approval) => approvalService.mayDecide(account, approval));
    for (const approval of approvals.slice(0, MAX_LISTED)) notifier.showCard(approval, [account]);
    const waiting = [
      ...approvals.map(({ id, request }) => joined([`- \`${id}\`: `, needsLabel(request.needs)])),
      ...(role === "owner" ? decisions.waiting() : []),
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
