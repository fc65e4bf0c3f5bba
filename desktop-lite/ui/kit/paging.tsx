import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { t } from "../language/t.ts";
import { Button } from "./button.tsx";

/** Under a list that the gateway pages. */
export function MorePages({
  query,
}: {
  query: Pick<UseInfiniteQueryResult, "hasNextPage" | "fetchNextPage">;
}): ReactNode {
  return query.hasNextPage && <More onClick={() => query.fetchNextPage({ throwOnError: true })} />;
}

/** Pages a list that has arrived whole. */
export function Paged<T>({
  items,
  size = 50,
  children,
}: {
  items: readonly T[];
  size?: number;
  children(shown: T[]): ReactNode;
}): ReactNode {
  const [count, setCount] = useState(size);
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && <More onClick={() => setCount(count + size)} />}
    </>
  );
}

export function More({ onClick }: { onClick(): unknown }): ReactNode {
  return (
    <div className="flex justify-center">
      <Button onClick={onClick}>{t`Show more`}</Button>
    </div>
  );
}
