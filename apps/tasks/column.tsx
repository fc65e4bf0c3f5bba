import { AlignLeft, ArrowRight, CalendarDays, Check, Plus } from "lucide-react";
import { type DragEvent, type KeyboardEvent, type ReactNode, type SubmitEvent, useState } from "react";
import type { Card, Column, Move } from "./cards.ts";
import { words } from "./words.ts";

const DRAGGED = "application/x-foyer-card";
const NEXT: Partial<Record<Column, Column>> = { todo: "doing", doing: "done" };

export interface Handling {
  /** False when it was not saved. */
  add(title: string, column: Column): Promise<boolean>;
  move(card: Card, to: Omit<Move, "id">): void;
  drop(id: number, to: Omit<Move, "id">): void;
  open(card: Card): void;
  key(card: Card, event: KeyboardEvent): void;
}

interface ColumnProps {
  readonly column: Column;
  readonly cards: readonly Card[];
  readonly handling: Handling;
}

export function ColumnView({ column, cards, handling }: ColumnProps): ReactNode {
  const w = words();
  /** The card above which the dragged one would land. Null is the end. */
  const [gap, setGap] = useState<number | null>();

  function gapAt({ currentTarget, clientY }: DragEvent): number | null {
    const boxes = [...currentTarget.querySelectorAll("li")].map((item) => item.getBoundingClientRect());
    return cards[boxes.findIndex(({ top, height }) => clientY < top + height / 2)]?.id ?? null;
  }
  function onDragOver(event: DragEvent): void {
    if (!event.dataTransfer.types.includes(DRAGGED)) return;
    event.preventDefault();
    setGap(gapAt(event));
  }
  function onDrop(event: DragEvent): void {
    event.preventDefault();
    setGap(undefined);
    handling.drop(Number(event.dataTransfer.getData(DRAGGED)), { column, before: gapAt(event) });
  }

  return (
    <section
      aria-label={w[column]}
      className={`column ${column}`}
      onDragOver={onDragOver}
      onDragLeave={() => setGap(undefined)}
      onDrop={onDrop}
    >
      <h2>
        {w[column]} <span>{cards.length}</span>
      </h2>
      <ul data-gap={gap === null || undefined}>
        {cards.map((card) => (
          <CardView key={card.id} card={card} hasGap={gap === card.id} handling={handling} />
        ))}
      </ul>
      {column !== "archived" && <Adder column={column} handling={handling} />}
    </section>
  );
}

function CardView({
  card,
  hasGap,
  handling,
}: {
  card: Card;
  hasGap: boolean;
  handling: Handling;
}): ReactNode {
  const w = words();
  const { id, title, notes, assignee, due, column } = card;
  const next = NEXT[column];
  return (
    <li
      draggable
      data-gap={hasGap || undefined}
      onDragStart={(event) => event.dataTransfer.setData(DRAGGED, String(id))}
    >
      <button
        type="button"
        id={`card-${id}`}
        className="title"
        dir="auto"
        onClick={() => handling.open(card)}
        onKeyDown={(event) => handling.key(card, event)}
      >
        {title}
      </button>
      <div className="facts">
        <span>#{id}</span>
        {notes && <AlignLeft role="img" aria-label={w.notes} />}
        {due && <Due due={due} isOpen={next !== undefined} />}
        {assignee && <bdi className="who">{assignee}</bdi>}
      </div>
      {next && (
        <button
          type="button"
          className="quiet onward"
          tabIndex={-1}
          title={w[next]}
          aria-label={w.moveTo(title, w[next])}
          onClick={() => handling.move(card, { column: next, before: null })}
        >
          {next === "done" ? <Check aria-hidden /> : <ArrowRight aria-hidden />}
        </button>
      )}
    </li>
  );
}

function Due({ due, isOpen }: { due: string; isOpen: boolean }): ReactNode {
  const end = new Date(`${due}T23:59:59`);
  const isLate = isOpen && end < new Date();
  const year = end.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return (
    <time dateTime={due} className={isLate ? "late" : undefined}>
      <CalendarDays role="img" aria-label={isLate ? words().overdue : words().due} />
      {end.toLocaleDateString(document.documentElement.lang, { day: "numeric", month: "short", year })}
    </time>
  );
}

function Adder({ column, handling }: Omit<ColumnProps, "cards">): ReactNode {
  const w = words();
  const [title, setTitle] = useState("");

  /** The field is free for the next card at once, and gets this one back if it is refused. */
  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    setTitle("");
    if (title.trim() && !(await handling.add(title.trim(), column)))
      setTitle((typed) => [title, typed].filter(Boolean).join(" "));
  }

  return (
    <form className="adder" onSubmit={submit}>
      <Plus aria-hidden />
      <input
        aria-label={w.addTo(w[column])}
        placeholder={w.add}
        maxLength={300}
        enterKeyHint="done"
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
    </form>
  );
}
