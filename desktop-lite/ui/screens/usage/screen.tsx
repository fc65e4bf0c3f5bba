import { ChartColumn, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { Choice } from "../../kit/fields.tsx";
import { Card, List, Page, Section } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { Empty, Loaded, Notice } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { DailyChart, Meter } from "./charts.tsx";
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
