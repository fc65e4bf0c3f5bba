import { Globe } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { buttonClasses } from "../../kit/button.tsx";
import { t } from "../../language/t.ts";

export function browserPath(sessionId: string): string {
  return `/browser/${encodeURIComponent(sessionId)}`;
}

/** A button that opens the browser beside the conversation, unless it is open already. */
export function WatchBrowser({ sessionId }: { sessionId: string }): ReactNode {
  const [location] = useHashLocation();
  if (location === browserPath(sessionId)) return null;
  return (
    <Link href={browserPath(sessionId)} className={buttonClasses()}>
      <Globe aria-hidden className="size-4 shrink-0 text-accent" />
      {t`Watch the browser`}
    </Link>
  );
}
