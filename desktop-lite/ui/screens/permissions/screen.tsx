import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerMutation, useFoyerQuery } from "../../../client/hooks.ts";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { Choice, SearchBox } from "../../kit/fields.tsx";
import { List, Page, Row, Section } from "../../kit/layout.tsx";
import { matches } from "../../kit/search.ts";
import { Badge, Empty, Loaded, Paged } from "../../kit/status.tsx";
import { formatTime } from "../../language/format.ts";
import { t } from "../../language/t.ts";
import { byHolder, type Holder, limitsOf, type Rule } from "./holders.ts";

const KINDS = [
  { value: "all", title: t`All` },
  { value: "person", title: t`People` },
  { value: "chat", title: t`Chats` },
  { value: "schedule", title: t`Schedules` },
] as const;

export default function Permissions(): ReactNode {
  const query = useFoyerQuery("listRules", {});
  const [kind, setKind] = useState<(typeof KINDS)[number]["value"]>("all");
  const [search, setSearch] = useState("");

  function found(rules: readonly Rule[]): ReturnType<typeof byHolder> {
    const isSought = ({ scope, resource, who, who_name, where, where_title }: Rule): boolean =>
      matches(search, scope, resource, who, who_name, where, where_title);
    return byHolder(rules.filter(isSought)).filter(({ holder }) => kind === "all" || holder.kind === kind);
  }

  return (
    <Page
      title={t`Permissions`}
      about={t`What each person, chat and schedule may do unasked. A denial always wins.`}
    >
      <div className="flex flex-wrap items-center justify-between gap-3">
        <Choice label={t`Show`} options={KINDS} value={kind} onChange={setKind} />
        <SearchBox label={t`Search rules`} value={search} onChange={setSearch} />
      </div>
      <Loaded query={query}>
        {(rules) =>
          found(rules).length === 0 ? (
            <Empty
              icon={KeyRound}
              title={rules.length === 0 ? t`There are no rules yet` : t`No rule matches`}
              next={t`To make one, allow a request for longer than once, or add it to \`permissions\` in foyer.yaml.`}
            />
          ) : (
            <Paged items={found(rules)} size={20}>
              {(shown) => shown.map((group) => <HolderRules key={group.rules[0]?.id} {...group} />)}
            </Paged>
          )
        }
      </Loaded>
    </Page>
  );
}

function HolderRules({ holder, rules }: { holder: Holder; rules: readonly Rule[] }): ReactNode {
  const title = (
    <span className="flex flex-wrap items-center gap-x-2">
      <holder.icon aria-hidden className="size-4 text-muted" />
      <bdi>{holder.title}</bdi>
      {holder.address !== holder.title && (
        <span className="text-xs font-normal text-muted">{holder.address}</span>
      )}
    </span>
  );
  return (
    <Section title={title}>
      <Paged items={rules}>
        {(shown) => (
          <List>
            {shown.map((rule) => (
              <RuleRow key={rule.id} rule={rule} holder={holder} />
            ))}
          </List>
        )}
      </Paged>
    </Section>
  );
}

function RuleRow({ rule, holder }: { rule: Rule; holder: Holder }): ReactNode {
  const { id, effect, scope, resource, until, source, revocable } = rule;
  const revoke = useFoyerMutation("revokeRule");
  const isWritten = source === "foyer.yaml";
  const facts = [
    ...limitsOf(rule, holder),
    until && t`Until ${formatTime(until)}`,
    isWritten ? t`From foyer.yaml` : t`Granted by ${source}`,
  ];

  return (
    <Row
      title={
        <>
          {effect === "allow" ? <Badge tone="good">{t`Allow`}</Badge> : <Badge tone="bad">{t`Deny`}</Badge>}
          <span className="font-mono text-[13px]">{scope}</span>
          {resource !== "*" && (
            <span className="font-mono text-[13px] font-normal text-muted">{resource}</span>
          )}
        </>
      }
      detail={<span className="text-xs">{facts.filter(Boolean).join(" · ")}</span>}
      actions={
        revocable && (
          <ConfirmButton
            look="quiet"
            question={t`Revoke ${scope} for ${holder.title}?`}
            consequence={<Consequence rule={rule} />}
            verb={t`Revoke`}
            onConfirm={() => revoke.mutateAsync({ id })}
          >
            {t`Revoke`}
          </ConfirmButton>
        )
      }
    />
  );
}

/** Other rules may go on to allow or deny the same calls, so the gateway is asked. */
function Consequence({ rule: { id, effect, source } }: { rule: Rule }): ReactNode {
  const { data, error } = useFoyerQuery("previewRevocation", { id }, { live: false });
  if (!data) return error?.message ?? "…";
  const outcome = {
    asked:
      effect === "allow"
        ? t`From the next call on, this is asked again.`
        : t`From the next call on, this can be allowed.`,
    allowed: t`Another rule allows this, so it will run without a question.`,
    partly_allowed: t`Other rules allow some of this, which will run without a question. The rest is asked.`,
    denied: t`Another rule denies this, so it stays denied.`,
  }[data.outcome];
  return source === "foyer.yaml" ? `${outcome} ${t`The rule is taken out of foyer.yaml.`}` : outcome;
}
