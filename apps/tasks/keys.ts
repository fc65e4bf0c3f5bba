import { type Card, COLUMNS, type Move } from "./cards.ts";

const STEPS: Readonly<Record<string, readonly [across: number, down: number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** What an arrow key on a card leads to: the card that it reaches, and the move that it makes with Shift. */
export function stepFrom(
  card: Card,
  key: string,
  cards: readonly Card[],
): { reached: Card | undefined; move: Omit<Move, "id"> | undefined } | undefined {
  const step = STEPS[key];
  const from = (COLUMNS as readonly string[]).indexOf(card.column);
  if (!step || from < 0) return undefined;

  const [across, down] = step;
  const stacks = COLUMNS.map((column) => cards.filter((other) => other.column === column));
  const row = (stacks[from] ?? []).indexOf(card) + down;
  const [column, stack = []] = [COLUMNS[from + across], stacks[from + across]];
  if (down !== 0) {
    const reached = stack[row];
    const before = stack[down > 0 ? row + 1 : row]?.id ?? null;
    return { reached, move: reached && { column: card.column, before } };
  }
  const beyond = across > 0 ? stacks.slice(from + 1) : stacks.slice(0, from).reverse();
  const nearest = beyond.find(({ length }) => length > 0);
  return {
    reached: nearest?.[row] ?? nearest?.at(-1),
    move: column && { column, before: stack[row]?.id ?? null },
  };
}
