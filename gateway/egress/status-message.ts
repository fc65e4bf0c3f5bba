import { literal } from "../../formatters/literal.ts";
import { type LocalizedText, lines, mapText } from "../../runtime/core/language/phrase.ts";
import { shorten } from "../../runtime/core/text.ts";
import { type Activity, checklistOf, type PlanStep } from "../../runtime/core/turns/progress.ts";
import { say } from "./phrases.ts";

const MAX_HEARD_LENGTH = 60;

/** A task's checklist and present step, as Markdown. Without a button, it says how to stop. */
export function statusText(
  plan: readonly PlanStep[],
  { step, narration, heard }: Activity,
  hasButton: boolean,
): LocalizedText {
  const author = literal(shorten(heard?.author ?? "", MAX_HEARD_LENGTH));
  return lines(
    ...checklistOf(plan).map(literal),
    heard &&
      (heard.text
        ? say`Heard ${author}: “${literal(shorten(heard.text, MAX_HEARD_LENGTH))}”`
        : say`Heard ${author}.`),
    narration ? literal(narration) : undefined,
    step ? say`Working: ${mapText(step, literal)}…` : say`Working…`,
    !hasButton && say`\`!stop\` stops it.`,
  );
}
