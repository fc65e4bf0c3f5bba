import { Children, type ReactNode } from "react";
import { formatRelative, formatTime } from "../language/format.ts";
import { Cell, useCell } from "./cell.ts";
import { classes } from "./classes.ts";

const TICK_MS = 30_000;
const now = new Cell(Date.now());
setInterval(() => now.set(Date.now()), TICK_MS);

export function Code({ children }: { children: ReactNode }): ReactNode {
  return (
    <code className="rounded bg-sunken px-1.5 py-0.5 font-mono text-[0.86em] text-ink wrap-anywhere">
      {children}
    </code>
  );
}

/** One of the gateway's sentences, in which `this` is code. */
export function Sentence({ text }: { text: string }): ReactNode {
  const pieces = text
    .split(/`([^`\n]+)`/)
    .map((piece, index) => (index % 2 ? <Code key={piece}>{piece}</Code> : piece));
  return <span className="whitespace-pre-line wrap-anywhere">{Children.toArray(pieces)}</span>;
}

/** Wraps rather than scrolls sideways, so that no end of a line is out of sight. */
export function CodeBlock({
  text,
  isDiff,
  className,
}: {
  text: string;
  isDiff?: boolean;
  className?: string;
}): ReactNode {
  const lines = isDiff && text.split("\n").map((line, index) => ({ line, number: index + 1 }));
  return (
    <pre
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls has to be within a keyboard's reach
      tabIndex={0}
      className={classes(
        "max-h-96 overflow-y-auto rounded-lg bg-sunken py-2.5 font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere",
        !lines && "px-3",
        className,
      )}
    >
      {lines
        ? lines.map(({ line, number }) => (
            <div key={number} className={classes("min-h-5 px-3", toneOfLine(line))}>
              {line}
            </div>
          ))
        : text}
    </pre>
  );
}

function toneOfLine(line: string): string | undefined {
  if (line.startsWith("+")) return "bg-good-soft text-good";
  if (line.startsWith("-")) return "bg-bad-soft text-bad";
  return line.startsWith("@@") ? "text-muted" : undefined;
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at)} className="whitespace-nowrap">
      {formatRelative(at, Math.max(useCell(now), Date.now()))}
    </time>
  );
}

function isWebAddress(href: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(href);
}

/** Anything but a web or mail address stays text. */
export function OutsideLink({
  href,
  className = "link",
  children,
}: {
  href: string;
  className?: string;
  children: ReactNode;
}): ReactNode {
  if (!isWebAddress(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className={className}>
      {children}
    </a>
  );
}
