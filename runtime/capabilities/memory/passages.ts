const LINES = 4;
/** Passages overlap by half, so that a question and its answer are together in at least one. */
const STRIDE = 2;
const MAX_LINE_LENGTH = 400;

/** The longest piece that ends a sentence, or else a word, or else anywhere. */
const PIECE = new RegExp(
  [
    `.{1,${MAX_LINE_LENGTH}}$`,
    `.{1,${MAX_LINE_LENGTH}}(?:[.!?](?= )|[。！？])`,
    `.{1,${MAX_LINE_LENGTH}}(?= )`,
  ]
    .concat(`.{1,${MAX_LINE_LENGTH}}`)
    .join("|"),
  "gsu",
);

/** Without the empty ones. A long paragraph counts as several lines. */
export function linesOf(body: string): string[] {
  return body
    .split("\n")
    .flatMap((line) => (line.length > MAX_LINE_LENGTH ? [...(line.match(PIECE) ?? [])] : line))
    .filter((line) => line.trim());
}

/** A text as overlapping runs of a few lines. */
export function passagesOf(body: string): string[] {
  const lines = linesOf(body);
  const count = lines.length === 0 ? 0 : Math.ceil(Math.max(0, lines.length - LINES) / STRIDE) + 1;
  return Array.from({ length: count }, (_, index) =>
    lines.slice(index * STRIDE, index * STRIDE + LINES).join("\n"),
  );
}
