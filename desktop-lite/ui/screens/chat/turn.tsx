import { memo, type ReactNode, useSyncExternalStore } from "react";
import { useLive } from "../../app/live.ts";
import { Markdown } from "../../kit/markdown.tsx";
import { Notice } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { CopyButton } from "../../kit/transfer.tsx";
import { t } from "../../language/t.ts";
import { AppOffers } from "../apps/offers.tsx";
import { WatchBrowser } from "../browser/link.tsx";
import { StoredFiles } from "./files.tsx";
import { isOpen, type Turn, textOf, unstoredText, type Where } from "./history.ts";
import { StepLine, Wait } from "./steps.tsx";

export const TurnView = memo(function TurnView({ where, turn }: { where: Where; turn: Turn }): ReactNode {
  const { id, at, state, asked, parts, failure, approval } = turn;
  const { drafts } = useLive();
  const heard = useSyncExternalStore(
    drafts.subscribe,
    () => drafts.get().find(({ turn_id }) => turn_id === id)?.text ?? "",
  );
  // What was written before a stop stays for as long as the page does.
  const unstored = isOpen(turn) || state === "cancelled" ? unstoredText(turn, heard) : "";
  const shown = unstored ? [...parts, { type: "text" as const, text: unstored }] : parts;
  const answer = textOf(turn);

  return (
    <div aria-busy={isOpen(turn)}>
      {asked && (
        <Question text={asked.text}>
          <StoredFiles files={asked.files} className="justify-end" />
        </Question>
      )}
      {shown.map((part, index) =>
        part.type === "step" ? (
          <StepLine key={`step ${part.number}`} where={where} turnId={id} step={part} />
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: parts are only added, and a draft becomes the part in its place
          <div key={index} className="py-1.5">
            <Markdown text={part.text} />
          </div>
        ),
      )}
      <AppOffers turn={turn} sessionId={where.session_id} />
      {turn.parts.some((part) => part.type === "step" && part.tool.startsWith("browser_")) && (
        <div className="py-1.5 text-sm empty:hidden">
          <WatchBrowser sessionId={where.session_id} />
        </div>
      )}
      {approval && <Wait approval={approval} />}
      {failure && (
        <div className="py-1.5 text-sm">
          <Notice tone="bad">
            <Markdown text={failure} />
          </Notice>
        </div>
      )}
      {isOpen(turn) && <Progress>{state === "running" ? t`Working…` : t`Waiting its turn…`}</Progress>}
      {state === "done" && answer && (
        <div className="-ml-2.5 flex items-center gap-1 text-xs text-muted">
          <CopyButton text={answer} />
          <Time at={at} />
        </div>
      )}
    </div>
  );
});

/** What the person sent. Its files go in as children. */
export function Question({ text, children }: { text: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col items-end gap-2 pt-4 pb-3 pl-8">
      {children}
      {text && (
        <p
          dir="auto"
          className="max-w-xl rounded-2xl bg-accent-soft px-4 py-2 leading-relaxed whitespace-pre-wrap wrap-anywhere"
        >
          <span className="sr-only select-none">{t`You:`} </span>
          {text}
        </p>
      )}
    </div>
  );
}

export function Progress({ children }: { children: string }): ReactNode {
  return (
    <p className="flex min-h-9 items-center gap-2 text-sm text-muted">
      <span aria-hidden className="m-1 size-2 rounded-full bg-accent motion-safe:animate-pulse" />
      {children}
    </p>
  );
}
