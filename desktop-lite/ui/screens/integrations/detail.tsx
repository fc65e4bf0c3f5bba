import { Trash2, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { useFoyerMutation } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { BackLink } from "../../kit/back-link.tsx";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { Card, List, Page, Row, Section } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { t } from "../../language/t.ts";
import { Connection, Disconnect } from "./connection.tsx";
import { type Integration, STATES, whomItServes } from "./integration.tsx";
import { Tools } from "./tools.tsx";

export function Detail({ id, all }: { id: string; all: readonly Integration[] }): ReactNode {
  const { is_owner } = useMe();
  const remove = useFoyerMutation("removeIntegration");
  const integration = all.find((candidate) => candidate.id === id);
  if (!integration) return <Redirect replace to="/integrations" />;

  const { description, host, state, people, tools, may_connect } = integration;
  return (
    <Page
      title={id}
      about={[description, host].filter(Boolean).join(" · ")}
      actions={
        <>
          <BackLink href="/integrations" title={t`Integrations`} />
          {is_owner && (
            <ConfirmButton
              look="danger"
              icon={Trash2}
              question={t`Remove ${id}?`}
              consequence={t`Everyone's sign-ins to it are deleted, with the rules that allow its tools.`}
              verb={t`Remove`}
              onConfirm={() => remove.mutateAsync({ id })}
            >
              {t`Remove`}
            </ConfirmButton>
          )}
        </>
      }
    >
      <Card className="space-y-3">
        <p role="status" className="flex flex-wrap items-center gap-2 text-muted">
          {STATES[state]} {whomItServes(integration)}
        </p>
        <Connection integration={integration} />
      </Card>
      {may_connect && tools !== null && (
        <Tools key={`${integration.account_id} ${tools}`} integration={integration} />
      )}
      {people.length > 0 && <Holders id={id} people={people} />}
    </Page>
  );
}

function Holders({ id, people }: Pick<Integration, "id" | "people">): ReactNode {
  return (
    <Section title={t`Who has signed in`}>
      <Paged items={people}>
        {(shown) => (
          <List>
            {shown.map(({ address, name }) => (
              <Row
                key={address}
                icon={UserRound}
                title={<bdi>{name || address}</bdi>}
                detail={address}
                actions={<Disconnect id={id} person={address} />}
              />
            ))}
          </List>
        )}
      </Paged>
    </Section>
  );
}
