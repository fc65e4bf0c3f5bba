import { ChartColumn, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { classes } from "../../kit/classes.ts";
import { Choice } from "../../kit/fields.tsx";
import { Card, List, Page, Section } from "../../kit/layout.tsx";
import { Badge, Empty, Loaded, Notice, Paged } from "../../kit/status.tsx";
import { locale, t } from "../../language/t.ts";
import { formatAmount, limitOf, type Measure, type Usage } from "./measures.ts";

const SPANS = ["7", "30", "90"].map((value) => ({ value, title: t`${value} days` }));
const MEASURES = [
  { value: "tokens", title: t`Tokens` },
  { value: "usd", title: t`Cost` },
] as const;
const KINDS = { person: t`People today`, chat: t`Chats today`, schedule: t`Schedules today` };

export default function UsageScreen(): ReactNode {
  const { is_owner, timezone } = useMe();
  const [span, setSpan] = useState("30");
  const [measure, setMeasure] = useState<Measure>("tokens");
  // It adds up every model call of the span.
  const query = useFoyerQuery("getUsage", { days: Number(span) }, { live: false, keepPrevious: true });

  return (
    <Page
      title={is_owner ? t`Usage` : t`Your usage`}
      about={t`Budgets start afresh at midnight (${timezone}).`}
      actions={
        <Button
          look="quiet"
          icon={RefreshCw}
          label={t`Add up again`}
          onClick={() => query.refetch({ throwOnError: true })}
        />
      }
    >
      <div className="flex flex-wrap justify-between gap-3">
        <Choice label={t`Measure`} options={MEASURES} value={measure} onChange={setMeasure} />
        <Choice label={t`Span`} options={SPANS} value={span} onChange={setSpan} />
      </div>
      <Loaded query={query}>
        {(usage) =>
          usage.models.length === 0 ? (
            <Empty
              icon={ChartColumn}
              title={t`Nothing was used in this span`}
              next={t`Ask the agent something, and it shows here.`}
            />
          ) : (
            <Report usage={usage} measure={measure} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Report({ usage, measure }: { usage: Usage; measure: Measure }): ReactNode {
  const { days, models, budget } = usage;
  const total = days.reduce((sum, day) => sum + day[measure], 0);
  const today = days.at(-1)?.[measure] ?? 0;
  const limit = limitOf(budget, measure);
  const figures = [
    [t`Today`, formatAmount(today, measure)],
    [t`Left today`, limit === null ? t`No limit` : formatAmount(Math.max(limit - today, 0), measure)],
    [t`${days.length} days`, formatAmount(total, measure)],
  ];

  return (
    <>
      {measure === "usd" && total === 0 && (
        <Notice>{t`Cost is counted for models that have a \`price\` in foyer.yaml.`}</Notice>
      )}
      <Card className="space-y-5">
        <dl className="grid grid-cols-3 gap-3">
          {figures.map(([name, figure]) => (
            <div key={name}>
              <dt className="text-xs text-muted">{name}</dt>
              <dd className="text-xl font-semibold tabular-nums sm:text-2xl">{figure}</dd>
            </div>
          ))}
        </dl>
        <DailyChart usage={usage} measure={measure} />
      </Card>
      {Object.entries(KINDS).map(([kind, title]) => {
        const standings = usage.today
          .filter((one) => one.kind === kind)
          .sort((a, b) => b[measure] - a[measure]);
        return (
          standings.length > 0 && (
            <Section key={kind} title={title}>
              <Paged items={standings} size={10}>
                {(shown) => (
                  <List>
                    {shown.map((one) => (
                      <Meter
                        key={one.address}
                        title={one.name}
                        detail={one.address}
                        value={one[measure]}
                        limit={limitOf(one.budget, measure)}
                        scale={today}
                        measure={measure}
                      />
                    ))}
                  </List>
                )}
              </Paged>
            </Section>
          )
        );
      })}
      <Section title={t`By model`}>
        <List>
          {models.map((one) => (
            <Meter
              key={one.model}
              title={one.model}
              value={one[measure]}
              limit={null}
              scale={total}
              measure={measure}
            />
          ))}
        </List>
      </Section>
    </>
  );
}

/** Room above the highest bar for the budget's label. */
const HEADROOM = 1.15;

function formatDay(day = ""): string {
  return new Date(day).toLocaleDateString(locale, { month: "short", day: "numeric", timeZone: "UTC" });
}

/** A bar for each day, under the budget's line. */
function DailyChart({ usage: { days, budget }, measure }: { usage: Usage; measure: Measure }): ReactNode {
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

interface MeterProps {
  readonly title: string;
  readonly detail?: string;
  readonly value: number;
  readonly limit: number | null;
  /** What a full bar stands for where there is no limit. */
  readonly scale: number;
  readonly measure: Measure;
}

function Meter({ title, detail, value, limit, scale, measure }: MeterProps): ReactNode {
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
