import type { LucideIcon } from "lucide-react";
import { ArrowLeft } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect } from "react";
import { Link, useLocation } from "wouter";
import { buttonClasses } from "./button.tsx";
import { classes } from "./classes.ts";

export interface PageProps {
  readonly title: string;
  /** One sentence on what the screen is for. */
  readonly about?: string;
  readonly actions?: ReactNode;
  /** For a screen with two columns. */
  readonly isWide?: boolean;
  readonly children: ReactNode;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Foyer`;
  }, [title]);
}

export function Page({ title, about, actions, isWide, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div
      className={classes(
        "mx-auto w-full space-y-6 px-4 py-6 md:px-8 md:py-9",
        isWide ? "max-w-7xl" : "max-w-4xl",
      )}
    >
      <header className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 flex-1 basis-56 space-y-1">
          <h1 className="text-2xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {about && <p className="text-muted">{about}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="space-y-2.5">
      <div className="flex items-end justify-between gap-3">
        <h2 className="min-w-0 font-semibold wrap-anywhere">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

export const CARD = "rounded-xl border bg-surface shadow-xs";

export function Card({ className, ...rest }: ComponentProps<"div">): ReactNode {
  return <div className={classes(CARD, "p-4", className)} {...rest} />;
}

/** A card of `Row`s. */
export function List({ children }: { children: ReactNode }): ReactNode {
  return <ul className={classes(CARD, "divide-y")}>{children}</ul>;
}

export interface RowProps {
  readonly icon?: LucideIcon;
  readonly title: ReactNode;
  readonly detail?: ReactNode;
  readonly actions?: ReactNode;
  /** Shown below, over the whole width. */
  readonly children?: ReactNode;
}

export function Row({ icon: Icon, title, detail, actions, children }: RowProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
      {Icon && (
        <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-sunken text-muted">
          <Icon aria-hidden className="size-4.5" />
        </span>
      )}
      <div className="min-w-0 flex-1 basis-40 space-y-0.5">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium wrap-anywhere">{title}</div>
        {detail && <div className="text-muted wrap-anywhere">{detail}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      {children && <div className="w-full min-w-0">{children}</div>}
    </li>
  );
}

/** Names with their values. One without a value is left out. */
export function Facts({
  facts,
}: {
  facts: readonly (readonly [name: string, value: ReactNode])[];
}): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-5 gap-y-1.5">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="whitespace-pre-line wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Links between the parts of one screen, each with an address of its own. */
export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: readonly { path: string; title: string }[];
}): ReactNode {
  const [location] = useLocation();
  return (
    <nav aria-label={label} className="flex gap-5 border-b">
      {tabs.map(({ path, title }) => (
        <Link
          key={path}
          href={path}
          aria-current={location === path ? "page" : undefined}
          className="-mb-px border-b-2 border-transparent pb-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}

export function BackLink({ href, title }: { href: string; title: string }): ReactNode {
  return (
    <Link href={href} className={buttonClasses("quiet")}>
      <ArrowLeft aria-hidden className="size-4" />
      {title}
    </Link>
  );
}
