import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import { Hand, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Output } from "../../../client/hooks.ts";
import { MorePages } from "../../kit/paging.tsx";
import { Loaded } from "../../kit/status.tsx";
import { Time } from "../../kit/text.tsx";
import { t } from "../../language/t.ts";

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

export function Sessions({ query, current, onPick }: Props): ReactNode {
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
