/** What people are told of a task: the model's words of substance, and Foyer's account of work that was cut short. */

import { joined, type LocalizedText, lines, listed } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import type { Repositories } from "../repositories.ts";
import type { ToolRegistry } from "../tools/registry.ts";
import { checklistOf } from "./progress.ts";

const MAX_NARRATION_LENGTH = 160;
const SENTENCES = /(?<=[.!?…]\s|[。！？])/u;
const FILLER =
  /^(?:ok(?:ay)?|sure|great|good|perfect|alright|got it|of course|on it|好的?|收到|没问题|明白了?)[\s\p{P}]*$/iu;
const LEAD_IN =
  /^(?:(?:ok(?:ay)?|sure|great|good|now|next|first|then|finally|好的?|现在|接下来|首先|然后|下面)[,，]?\s*)*/iu;
const ANNOUNCES =
  /^(?:let me (?!know)|let['’]s |i['’]ll |i will |i['’]m going to |one moment|(?:check|look|search|runn|read|fetch|edit|updat)ing(?: \S+){0,3}\s*$|让我|我来|我先|我去|我再|我[查看]一?[下查看]|正在|请?稍等)/iu;
/** Facts come after a colon, in figures, or as a reason. */
const STATES_SOMETHING = /(?::\s|：)\s*\S|\b\d|\b(?:because|since)\b|因为/iu;

/**
 * Splits what a model wrote beside its calls. Only a short sentence that announces the next step is narration, so in
 * doubt a text counts as substance.
 */
export function splitNarration(text: string): { substance: string; narration: string } {
  const [last = "", ...earlier] = text.trim().split("\n").reverse();
  const sentences = last.split(SENTENCES);
  const isNarration = (sentence: string): boolean =>
    sentence.length <= MAX_NARRATION_LENGTH &&
    !STATES_SOMETHING.test(sentence) &&
    (FILLER.test(sentence) || ANNOUNCES.test(sentence.replace(LEAD_IN, "")));
  const start = sentences.findLastIndex((sentence) => !isNarration(sentence)) + 1;
  const narration = sentences.slice(start).join("").trim();
  // "OK." alone may be the answer.
  if (sentences.slice(start).every((sentence) => FILLER.test(sentence)))
    return { substance: text, narration: "" };
  return {
    substance: [...earlier.reverse(), sentences.slice(0, start).join("")].join("\n").trim(),
    narration,
  };
}

/** What a task has got done, in Foyer's own words, for when no model can be asked. Undefined if it has done nothing. */
export function accountOf(
  task: number,
  { audit, progress }: Repositories,
  tools: ToolRegistry,
): LocalizedText | undefined {
  const done = audit
    .doneBy(task)
    .map(({ scope, count }) =>
      joined([tools.wordsFor({ scope, resource: "" }, false), count > 1 && ` (${count}×)`]),
    );
  if (done.length === 0) return undefined;
  return lines(
    ...checklistOf(progress.planOf(task)),
    say`So far I have been ${listed(done, "and")}. That work is kept, and “continue” goes on from it.`,
  );
}
