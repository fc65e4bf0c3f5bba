import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { classes } from "../../kit/classes.ts";
import { Choice } from "../../kit/fields.tsx";
import { t } from "../../language/t.ts";
import { Conversation } from "./conversation.tsx";

/** The conversation's share of the width, in percent. */
const [LEAST, USUAL, MOST, STEP] = [20, 38, 75, 2];

export interface PanesProps {
  readonly sessionId: string;
  /** The width is remembered under it. */
  readonly id: string;
  readonly title: string;
  /** It fills its pane, and stays mounted while the conversation is shown in its place. */
  readonly children: ReactNode;
}

/** A conversation beside any one pane. Where there is no room for both, one switches between them. */
export function Panes({ sessionId, id, title, children }: PanesProps): ReactNode {
  const key = `foyer.panes.${id}`;
  const row = useRef<HTMLDivElement>(null);
  const [share, setShare] = useState(() => within(Number(localStorage.getItem(key)) || USUAL));
  const [isDragging, setDragging] = useState(false);
  const [shown, setShown] = useState<"conversation" | "pane">("pane");

  function resize(wanted: number): void {
    setShare(within(wanted));
    localStorage.setItem(key, String(within(wanted)));
  }
  function onPointerDown(event: PointerEvent): void {
    event.currentTarget.setPointerCapture(event.pointerId);
    setDragging(true);
  }
  function onPointerMove({ clientX }: PointerEvent): void {
    const box = row.current?.getBoundingClientRect();
    if (isDragging && box) resize(((clientX - box.left) / box.width) * 100);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const wanted = {
      ArrowLeft: share - STEP,
      ArrowRight: share + STEP,
      Home: LEAST,
      End: MOST,
      Enter: USUAL,
    }[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    resize(wanted);
  }

  // A frame would take the pointer's events for itself.
  const side = classes("min-w-0", isDragging && "pointer-events-none select-none");
  return (
    <div className="@container/panes flex h-full flex-col">
      <div className="flex justify-center border-b p-1.5 @2xl/panes:hidden">
        <Choice
          label={t`What is shown`}
          options={[
            { value: "conversation", title: t`Conversation` },
            { value: "pane", title },
          ]}
          value={shown}
          onChange={setShown}
        />
      </div>
      <div ref={row} className="flex min-h-0 flex-1">
        <div
          style={{ flexBasis: `${share}%` }}
          className={classes(
            side,
            "shrink-0 @max-2xl/panes:grow @2xl/panes:min-w-64",
            shown === "pane" && "@max-2xl/panes:hidden",
          )}
        >
          <Conversation sessionId={sessionId} />
        </div>
        {/* biome-ignore lint/a11y/useSemanticElements: a separator that can be moved has no element of its own */}
        <div
          role="separator"
          tabIndex={0}
          aria-orientation="vertical"
          aria-label={t`Width of the conversation`}
          aria-valuemin={LEAST}
          aria-valuemax={MOST}
          aria-valuenow={Math.round(share)}
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onLostPointerCapture={() => setDragging(false)}
          onDoubleClick={() => resize(USUAL)}
          onKeyDown={onKeyDown}
          className={classes(
            "relative z-10 w-px shrink-0 cursor-col-resize touch-none outline-offset-0 select-none @max-2xl/panes:hidden",
            "after:absolute after:inset-y-0 after:-inset-x-1.5 hover:bg-accent",
            isDragging ? "bg-accent" : "bg-line",
          )}
        />
        <section
          aria-label={title}
          className={classes(side, "flex-1", shown === "conversation" && "@max-2xl/panes:hidden")}
        >
          {children}
        </section>
      </div>
    </div>
  );
}

function within(share: number): number {
  return Math.min(Math.max(share, LEAST), MOST);
}
