import { type KeyboardEvent, type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { classes } from "../kit/classes.ts";
import { Dialog } from "../kit/dialog.tsx";
import { matches } from "../kit/search.ts";
import { t } from "../language/t.ts";
import { useMe } from "./me.tsx";
import { type Screen, screensFor } from "./screens.ts";

const STEPS: Readonly<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

/** Any screen in a few keystrokes. */
export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState("");
  const [position, setPosition] = useState(0);
  const found = screensFor(useMe().is_owner).filter(({ title, path }) => matches(typed, title, path));
  const chosen = found.at(position % found.length);

  function go({ path }: Screen): void {
    navigate(path);
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) setPosition(position + step);
    else if (chosen) go(chosen);
  }

  return (
    <Dialog title={t`Go to…`} onClose={onClose}>
      <input
        aria-label={t`Screen`}
        className="control"
        value={typed}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setTyped(event.target.value);
          setPosition(0);
        }}
      />
      <p className="sr-only" aria-live="polite">
        {chosen?.title}
      </p>
      <div>
        {found.map((screen) => (
          <button
            key={screen.path}
            type="button"
            onClick={() => go(screen)}
            className={classes(
              "flex w-full items-center gap-2.5 rounded-lg px-2.5 py-1.5",
              screen === chosen ? "bg-accent-soft text-accent" : "hover:bg-sunken",
            )}
          >
            <screen.icon aria-hidden className="size-4" />
            {screen.title}
          </button>
        ))}
        {found.length === 0 && <p className="px-2.5 text-muted">{t`No screen has that name.`}</p>}
      </div>
    </Dialog>
  );
}
