import { Refusal } from "../../../core/errors.ts";
import { shorten } from "../../../core/text.ts";
import { say } from "../phrases.ts";
import { momentInWords } from "./in-words.ts";
import { findMoments, type Phrase } from "./moments.ts";
import { findRecurrences } from "./recurrence.ts";
import { cronTiming, type Timing } from "./timing.ts";
import { findZone } from "./zones.ts";

const CRON = /^(?:@\w+|[\d*][\d*,/-]*(?: +[\w*,/#?+-]+){3,6})$/;
const HOURS_AND_MINUTES = /^(\d{1,3})[个個]?小[时時](\d\d?)分[钟鐘]?(?=[以之]?[后後])/;
const MAX_QUOTED_LENGTH = 60;

/** Ways to write a time that chrono does not know, at either end of a sentence. */
const SPELLINGS: readonly [RegExp, string][] = [
  [
    /^(?:at |by )?(?:the )?(?:end of (?:the )?day|eod)\b|\b(?:at |by )(?:the )?(?:end of (?:the )?day|eod)$|(?<=^(?:today|tomorrow|(?:on )?[a-z]+day) )(?:at |by )?(?:the )?(?:end of (?:the )?day|eod)\b/i,
    "at 17:00",
  ],
  [/(?<=^(?:(?:[a-z]+ )?(?:[a-z]+ )?at )?\d\d?(?::\d\d)?)(?<!^to .*)([ap])\b/i, "$1m"],
  [/(?<=^(?:[a-z]+ ){0,2}at \d\d?(?::\d\d)?)(?<!^to .*) in the (?:afternoon|evening)\b/i, "pm"],
  [/(?<=^(?:[a-z]+ ){0,2}at \d\d?(?::\d\d)?)(?<!^to .*) in the morning\b/i, "am"],
  [/^(?:the )?day after tomorrow(?= at )/i, "in 2 days"],
  [/^(?:the )?day after tomorrow\b|\b(?:the )?day after tomorrow$/i, "in 2 days at 9:00"],
  [/^next week,? (?:on )?([a-z]+day)\b/i, "$1 next week"],
  [/^in half an hour\b/i, "in 30 minutes"],
  [/^in an hour and a half\b/i, "in 90 minutes"],
  [/^(?:一|1)[个個]半小[时時](?=[以之]?[后後])/, "90分钟"],
];

const UNIT =
  "(?:sec|second|min|minute|hour|hr|day|week|fortnight|month|year|quarter|weekday|weekend|holiday)s?";
const DAY_OR_MONTH =
  "(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|june|july|august|september|october|november|december";
const TIME_WORD = `\\d|(?:${UNIT}|${DAY_OR_MONTH}|noon|midnight|morning|afternoon|evening|night|today|tomorrow|tonight|every|each)(?![\\w'’])`;
/** Words right after a time that may be more of it. */
const GOES_ON = new RegExp(
  `^[\\s,，(（]*(?:(?:except|excluding|unless|until|till|starting|beginning|between|twice|only|sharp|ish)\\b|(?:(?:and|or|at|on|in|of|from|for|before|after|through|but|not|the|an?|then|again|this|last|first|second|third|one|two|three|four|five|few)\\s+|[&+/-]\\s*)*(?:${TIME_WORD})|(?:at|on|in|after|before) (?:\\S+ ){0,2}?\\S+(?:$| to\\b)|(?:at|after|before) (?:half|quarter|lunch)\\b|[和或、及]?(?:[早晚]上|[上中下]午|凌晨|[周週]|星期|[礼禮]拜|[今明后]天|每|[一二两三四五六七八九十]+[点點号號次]|半小)|[到至]\\s*[\\d一二三四五六七八九十周明下月年]|[除直]|[以之]?[前后](?!台|端)|的?第|左右|[底末]|法定|节假)`,
  "i",
);
/** And right before one. */
const LEADS_IN = new RegExp(
  `(?:\\b(?:every|each|other|before|after|until|till|around|about(?= $)(?<=at about)|from|between|past|last|first|second|third|bi\\w*ly|twice|thrice|times|twice an?|times an?|end of(?: the)?|start of(?: the)?|except|${UNIT}|${DAY_OR_MONTH}|\\d+(?:st|nd|rd|th)?|\\d+(?:st|nd|rd|th) of|(?:half|quarter|\\d+) to)(?: (?:on|at|and|or|the|of))*|[每隔下上大前后後个個从到至除历]|\\d|[一二两三四五六七八九十]|[年月周週号號天时時])[\\s,-]*$`,
  "i",
);

export interface Found {
  readonly value: Timing;
  /** The sentence without its time. */
  readonly rest: string;
}

/** A cron expression, or a time in words and nothing else. */
export async function readWhen(typed: string, timezone: string, now: number): Promise<Timing> {
  const text = typed.trim();
  if (CRON.test(text) && /^@|^\S+ +[\d*]/.test(text) && !/[ap]m\b/i.test(text))
    return cronTiming(text, timezone, now);
  const { value, rest } = await findWhen(text, timezone, now);
  if (/[\p{L}\p{N}]/u.test(rest))
    throw new Refusal(
      say`I did not understand “${rest}” in that time. For an unusual rule, give a cron expression.`,
    );
  return value;
}

/** The time in a sentence, which may name its own zone. It is read whole or refused, so none of it is left in `rest`. */
export async function findWhen(sentence: string, usualZone: string, now: number): Promise<Found> {
  const summed = sentence.replace(
    HOURS_AND_MINUTES,
    (_, hours, minutes) => `${hours * 60 + Number(minutes)}分钟`,
  );
  const text = SPELLINGS.reduce(
    (spelled, [pattern, usual]) => spelled.replace(pattern, usual),
    summed.trim(),
  );
  const named = findZone(text);
  const phrase = named && chosenOf(named.text, await phrasesIn(named.text, usualZone, now));
  // A zone elsewhere in the sentence is part of what it is about.
  const isZoned = named && phrase && named.index >= phrase.start && named.index <= phrase.end;
  return isZoned ? read(named.text, named.zone(), now) : read(text, usualZone, now);
}

async function read(text: string, timezone: string, now: number): Promise<Found> {
  const phrases = await phrasesIn(text, timezone, now);
  const phrase = chosenOf(text, phrases);
  if (!phrase) {
    throw new Refusal(
      say`I could not read a time in that. Try “in 20 minutes”, “tomorrow at 9”, “8 March 14:00” or “every weekday at 9”.`,
    );
  }
  const [before, after] = [text.slice(0, phrase.start), text.slice(phrase.end)];
  const other = phrases.find((one) => one !== phrase && completes(one, phrase, text));
  const leftover =
    LEADS_IN.exec(before.slice(-MAX_QUOTED_LENGTH))?.[0] ??
    (GOES_ON.test(after) ? after : other && text.slice(other.start, other.end));
  if (leftover !== undefined) {
    const [taken, left] = [text.slice(phrase.start, phrase.end), shorten(leftover.trim(), MAX_QUOTED_LENGTH)];
    throw new Refusal(
      say`I read “${taken}” as the time, but did not understand “${left}”, which may belong to it. Write the whole time first, then “to” and the rest. For an unusual rule, give a cron expression.`,
    );
  }
  const rest = [
    before.replace(/(?:^|\s)(?:at|on|by)(?: the)?\s*$|在$/i, "").trim(),
    after.replace(/^[\s,，]+/, ""),
  ];
  return { value: await phrase.read(), rest: rest.join(" ").trim() };
}

/** In order. A single time inside one that repeats is none of its own. */
async function phrasesIn(text: string, timezone: string, now: number): Promise<Phrase<Timing>[]> {
  const recurrences = findRecurrences(text, timezone, now);
  const moments = (await findMoments(text, timezone, now))
    .filter((moment) => !recurrences.some(({ start, end }) => moment.start < end && start < moment.end))
    .map((moment) => ({
      ...moment,
      async read(): Promise<Timing> {
        const at = await moment.read();
        if (at <= now) throw new Refusal(say`${momentInWords(at, timezone)} (${timezone}) is in the past.`);
        return { at, timezone };
      },
    }));
  return [...recurrences, ...moments].sort((a, b) => a.start - b.start);
}

/** A sentence may speak of other times too, so the one that begins it counts, or else the one that ends it. */
function chosenOf(text: string, phrases: readonly Phrase<Timing>[]): Phrase<Timing> | undefined {
  const opens = ({ start }: Phrase<Timing>): boolean =>
    /^(?:(?:at|on|by|the) |在)*$/i.test(text.slice(0, start));
  return phrases.find(opens) ?? phrases.find((phrase) => closes(phrase, text)) ?? phrases[0];
}

function closes({ end }: Phrase<Timing>, text: string): boolean {
  return /^[\s.!。！]*$/.test(text.slice(end));
}

/** Whether a second phrase says what the chosen one lacks, as in "tomorrow to call Ann at 15:00". */
function completes(other: Phrase<Timing>, chosen: Phrase<Timing>, text: string): boolean {
  const isTopic = /\b(?:for|of|about|before|after|by|until|from|the|an?|my|our) $/i.test(
    text.slice(0, other.start),
  );
  if (other.start === chosen.start || isTopic) return false;
  return (
    (!chosen.hasTime && other.hasTime && !other.hasDay) ||
    (!chosen.hasDay && other.hasDay && !/^['’]/.test(text.slice(other.end)))
  );
}
