const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const NAMED = `(?<name>${MONTHS.join("|")}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\.?)`;
const DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
const YEAR = "(?<year>(?:19|20)\\d\\d)";

/** 3/8/2026 is left out, since it is two different days. */
const FORMS = [
  `${YEAR}[-/._](?<month>\\d{1,2})(?:[-/._]${DAY})?`,
  `${DAY}\\.(?<month>\\d{1,2})\\.${YEAR}`,
  `${DAY}(?: of)? ${NAMED}(?![a-z])(?:,? ${YEAR})?`,
  `${NAMED} ${DAY}(?:,? ?${YEAR})?`,
  `${NAMED},? ${YEAR}`,
  `(?:${YEAR} ?年 ?)?(?<month>\\d{1,2}) ?月(?: ?${DAY} ?[日号號])?`,
].map((form) => new RegExp(`(?<![a-z\\d])${form}(?!\\d)`, "gi"));

/**
 * Normalises the dates in a text to search words: the month's name, the month with its year, and the day with its
 * month. Both the index and the queries get these words, so different spellings match.
 */
export function dateWordsOf(text: string): string[] {
  if (!/\d/.test(text)) return [];
  const dates = FORMS.flatMap((form) => [...text.matchAll(form)].map((match) => match.groups ?? {}));
  return [...new Set(dates.flatMap(wordsFor))];
}

function wordsFor({ year, month, name, day }: Record<string, string | undefined>): string[] {
  const start = name?.slice(0, 3).toLowerCase();
  const monthName = start ? MONTHS.find((known) => known.startsWith(start)) : MONTHS[Number(month) - 1];
  if (!monthName) return [];
  return [monthName, year && monthName + year, day && monthName + Number(day)].flatMap((word) => word || []);
}
