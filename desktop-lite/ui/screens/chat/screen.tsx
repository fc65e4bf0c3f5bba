import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import { Hand, History, LoaderCircle, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, Redirect } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { type Output, useFoyerPages } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button, buttonClasses } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { useTitle } from "../../kit/layout.tsx";
import { Loaded, MorePages } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";
import { OpenBeside } from "../apps/offers.tsx";
import { blankSessionId } from "./blank.ts";
import { Conversation } from "./conversation.tsx";
import { pageAfter } from "./history.ts";

export default function Chat(): ReactNode {
  // As it is written: a route's parameters come half decoded, and a program may have given its session any name.
  const [location] = useHashLocation();
  const sessionId = decodeURIComponent(location.slice("/chat/".length));
  const query = useFoyerPages("listSessions", { workspace_id: useWorkspace() }, pageAfter);
  const [isListing, setListing] = useState(false);
  const close = (): void => setListing(false);
  const title = query.data?.pages
    .flatMap(({ sessions }) => sessions)
    .find(({ id }) => id === sessionId)?.title;
  useTitle(t`Chat`);

  if (!sessionId) return <Redirect replace to={`/chat/${blankSessionId()}`} />;
  return (
    <div className="@container/chat flex h-full">
      <div className="hidden w-64 shrink-0 flex-col border-r @4xl/chat:flex">
        <Link href="/chat" className={`${buttonClasses()} m-3`}>
          <SquarePen aria-hidden className="size-4" />
          {t`New conversation`}
        </Link>
        <div className="relative min-h-0 flex-1 overflow-y-auto px-3 pb-3">
          <Sessions query={query} current={sessionId} />
        </div>
      </div>
      <div className="flex min-w-0 flex-1 flex-col">
        <header className="flex items-center gap-2 px-2 @max-4xl/chat:border-b @max-4xl/chat:py-1.5">
          <Button
            look="quiet"
            icon={History}
            label={t`Conversations`}
            className="@4xl/chat:hidden"
            onClick={() => setListing(true)}
          />
          <h1 className="min-w-0 flex-1 truncate text-center font-semibold @4xl/chat:sr-only">
            {title || t`Chat`}
          </h1>
          <OpenBeside sessionId={sessionId} className="ml-auto @4xl/chat:mt-1.5" />
          <Link
            href="/chat"
            aria-label={t`New conversation`}
            className={`${buttonClasses("quiet", true)} @4xl/chat:hidden`}
          >
            <SquarePen aria-hidden className="size-4" />
          </Link>
        </header>
        <div className="min-h-0 flex-1">
          <Conversation sessionId={sessionId} takesFocus />
        </div>
      </div>
      {isListing && (
        <Dialog title={t`Conversations`} onClose={close}>
          <Sessions query={query} current={sessionId} onPick={close} />
        </Dialog>
      )}
    </div>
  );
}

const MARKS = {
  idle: null,
  working: (
    <LoaderCircle
      role="img"
      aria-label={t`Under way`}
      className="size-4 shrink-0 text-muted motion-safe:animate-spin"
    />
  ),
  waiting: <Hand role="img" aria-label={t`Waiting for a decision`} className="size-4 shrink-0 text-warn" />,
};

interface Props {
  readonly query: UseInfiniteQueryResult<InfiniteData<Output<"listSessions">>>;
  readonly current: string;
  onPick?(): void;
}

function Sessions({ query, current, onPick }: Props): ReactNode {
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <nav aria-label={t`Conversations`} className="space-y-0.5">
          {pages[0]?.sessions.length === 0 && (
            <p className="px-2.5 py-2 text-muted">{t`Send a message, and the conversation is kept here.`}</p>
          )}
          {pages
            .flatMap(({ sessions }) => sessions)
            .map(({ id, title, active_at, state }) => (
              <Link
                key={id}
                href={`/chat/${encodeURIComponent(id)}`}
                aria-current={id === current ? "page" : undefined}
                onClick={onPick}
                className="flex items-center gap-2 rounded-lg px-2.5 py-1.5 -outline-offset-2 hover:bg-sunken aria-[current]:bg-sunken"
              >
                <span className="min-w-0 flex-1">
                  <bdi className="block truncate font-medium">{title}</bdi>
                  <span className="block text-xs text-muted">
                    <Time at={active_at} />
                  </span>
                </span>
                {MARKS[state]}
              </Link>
            ))}
          <MorePages query={query} />
        </nav>
      )}
    </Loaded>
  );
}
