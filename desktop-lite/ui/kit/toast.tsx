import { CircleAlert, CircleCheck, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { t } from "../language/t.ts";
import { Cell, useCell } from "./cell.ts";
import { problemOf } from "./problem.ts";
import { Sentence } from "./text.tsx";

interface Toast {
  readonly text: string;
  readonly isProblem: boolean;
}

const SHOWN_MS = 4000;
const MAX_SHOWN = 3;
const toasts = new Cell<readonly Toast[]>([]);

/** Confirms what has no other sign of having worked. */
export function toast(text: string): void {
  const shown = show({ text, isProblem: false });
  setTimeout(() => dismiss(shown), SHOWN_MS);
}

/** It stays until it is dismissed. */
export function toastProblem(error: unknown): void {
  show({ text: problemOf(error), isProblem: true });
}

function show(added: Toast): Toast {
  toasts.set([...toasts.get().filter(({ text }) => text !== added.text), added].slice(-MAX_SHOWN));
  return added;
}

function dismiss(shown: Toast): void {
  toasts.set(toasts.get().filter((other) => other !== shown));
}

export function Toasts(): ReactNode {
  const shown = useCell(toasts);
  const layer = useRef<HTMLDivElement>(null);

  // A popover that is shown anew lies above any open dialog.
  useEffect(() => {
    if (shown.length > 0) layer.current?.hidePopover();
    layer.current?.showPopover();
  }, [shown]);

  return (
    <div
      ref={layer}
      popover="manual"
      aria-live="polite"
      className="fixed inset-x-0 top-3 bottom-auto mx-auto w-96 max-w-[calc(100vw-2rem)] space-y-2 overflow-visible bg-transparent text-ink"
    >
      {shown.map((item) => (
        <div key={item.text} className="flex items-start gap-2.5 rounded-xl border bg-surface p-3 shadow-lg">
          {item.isProblem ? (
            <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0 text-bad" />
          ) : (
            <CircleCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-good" />
          )}
          <p className="min-w-0 flex-1">
            <Sentence text={item.text} />
          </p>
          <button
            type="button"
            aria-label={t`Dismiss`}
            className="p-1 text-muted"
            onClick={() => dismiss(item)}
          >
            <X aria-hidden className="size-4" />
          </button>
        </div>
      ))}
    </div>
  );
}
