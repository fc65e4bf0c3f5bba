import type { Asking } from "../../../runtime/capabilities/colleagues/asking.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { LocalizedText } from "../../../runtime/core/language/phrase.ts";
import type { GatewayContext } from "../../context.ts";
import type { Command, Invocation } from "../../ingress/commands.ts";
import { say } from "./phrases.ts";

/** `/answer` and `/pass`, for someone whom Foyer has asked for a colleague. A reply to the question is an `/answer`. */
export function answerCommands({ repos }: GatewayContext, asking: Asking): Command[] {
  const personOf = ({ account }: Invocation): number => repos.people.find(account)?.personId ?? 0;

  function respond(typed: string, invocation: Invocation, isPass: boolean): LocalizedText {
    const [, first = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(typed.trim()) ?? [];
    const personId = personOf(invocation);
    const named = asking.questions.ofWait(first.toUpperCase()).find((each) => each.personId === personId);
    const pending = asking.questions.pendingFor(personId);
    const unanswered = pending.filter(({ state }) => state === "open");
    const [question, other] = named ? [named] : unanswered.length > 0 ? unanswered : pending;
    if (!question) throw new Refusal(say`No question is waiting for you.`);
    if (other)
      throw new Refusal(
        say`Several questions are waiting for you. Reply to the one that you mean, or begin with its code.`,
      );
    const text = named ? rest : typed.trim();
    if (!isPass && !text) throw new Refusal(say`Give your answer in words. I pass on no file.`);
    return asking.answer(question, isPass ? undefined : text);
  }

  return [
    {
      name: "answer",
      arguments: "TEXT",
      summary: say`answer what I asked you for a colleague`,
      takesText: true,
      claimsReply: (messageId, invocation) =>
        asking.questions.askedBy(invocation.chat.id, messageId, personOf(invocation))?.waitId,
      run: ([typed = ""], invocation) => respond(typed, invocation, false),
    },
    { name: "pass", run: ([code = ""], invocation) => respond(code, invocation, true) },
  ];
}
