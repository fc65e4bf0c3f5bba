import { type ReactNode, useState } from "react";
import { classes } from "../../kit/classes.ts";
import { Badge } from "../../kit/status.tsx";
import { locale, t } from "../../language/t.ts";
import { formatAmount, limitOf, type Measure, type Usage } from "./measures.ts";

/** Room above the highest bar for the budget's label. */
const HEADROOM = 1.15;

function formatDay(day = ""): string {
  return new Date(day).toLocaleDateString(locale, { month: "short", day: "numeric", timeZone: "UTC" });
}

/** A bar for each day, under the budget's line. */
export function DailyChart({
  usage: { days, budget },
  measure,
}: {
  usage: Usage;
  measure: Measure;
}): ReactNode {
  const [pointed, setPointed] = useState<Usage["days"][number]>();
  const limit = limitOf(budget, measure);
  const highest = Math.max(limit ?? 0, ...days.map((day) => day[measure]));
  const heightOf = (value: number): string => `${(100 * value) / (highest * HEADROOM || 1)}%`;
  const labelOf = (day: Usage["days"][number]): string =>
    `${formatDay(day.day)}: ${formatAmount(day[measure], measure)}`;

  return (
    <figure className="space-y-2">
      <div className="relative h-48 border-b border-edge">
        <div
          className="absolute inset-x-0 border-t border-dashed border-edge"
          style={{ bottom: heightOf(limit ?? highest) }}
        >
          <span className="absolute bottom-0.5 left-0 z-10 rounded bg-surface pr-1 text-xs text-muted">
            {limit === null
              ? formatAmount(highest, measure)
              : t`Budget: ${formatAmount(limit, measure)} a day`}
          </span>
        </div>
        <ol
          aria-label={t`By day`}
          className="relative flex h-full"
          onPointerLeave={() => setPointed(undefined)}
        >
          {days.map((day) => (
            <li
              key={day.day}
              onPointerEnter={() => setPointed(day)}
              className="flex min-w-0 flex-1 items-end justify-center hover:bg-sunken"
            >
              <span className="sr-only">{labelOf(day)}</span>
              <span
                className={classes(
                  "w-3/4 max-w-12 rounded-t-sm",
                  day[measure] > 0 && "min-h-0.5",
                  day[measure] >= (limit ?? Infinity) ? "bg-bad" : "bg-accent",
                )}
                style={{ height: heightOf(day[measure]) }}
              />
            </li>
          ))}
        </ol>
      </div>
      <figcaption className="flex justify-between text-xs text-muted">
        <span>{formatDay(days[0]?.day)}</span>
        <span className="font-medium text-ink">{pointed && labelOf(pointed)}</span>
        <span>{t`Today`}</span>
      </figcaption>
    </figure>
  );
}

export interface MeterProps {
  readonly title: string;
  readonly detail?: string;
  readonly value: number;
  readonly limit: number | null;
  /** What a full bar stands for where there is no limit. */
  readonly scale: number;
  readonly measure: Measure;
}

export function Meter({ title, detail, value, limit, scale, measure }: MeterProps): ReactNode {
  const isSpent = limit !== null && value >= limit;
  const amount = formatAmount(value, measure);
  return (
    <li className="space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <bdi className="min-w-0 font-medium wrap-anywhere">{title}</bdi>
        {detail && <span className="text-xs text-muted wrap-anywhere">{detail}</span>}
        {isSpent && <Badge tone="bad">{t`Spent for today`}</Badge>}
        <span className="ml-auto text-muted tabular-nums">
          {limit === null ? amount : t`${amount} of ${formatAmount(limit, measure)}`}
        </span>
      </div>
      <div className="h-1.5 overflow-hidden rounded-full bg-sunken">
        <div
          className={classes(
            "h-full rounded-full",
            isSpent ? "bg-bad" : limit === null ? "bg-edge" : "bg-accent",
          )}
          style={{ width: `${Math.min((100 * value) / ((limit ?? scale) || 1), 100)}%` }}
        />
      </div>
    </li>
  );
}
