import { Plug, Plus, UserRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useRoute } from "wouter";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Button, buttonClasses } from "../../kit/button.tsx";
import { List, Page, Row, Tabs } from "../../kit/layout.tsx";
import { Paged } from "../../kit/paging.tsx";
import { Badge, Empty, Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { Catalogue } from "./catalogue.tsx";
import { Detail } from "./detail.tsx";
import { type Integration, pathOf, STATES } from "./integration.tsx";
import { OwnServerDialog } from "./own-server.tsx";

const CATALOGUE = "/integrations/catalogue";
const TABS = [
  { path: "/integrations", title: t`In use` },
  { path: CATALOGUE, title: t`Catalogue` },
];

export default function Integrations(): ReactNode {
  const { is_owner } = useMe();
  const query = useFoyerQuery("listIntegrations", {});
  const [, server] = useRoute("/integrations/server/:id");
  const [isBrowsing] = useRoute(CATALOGUE);
  const [isAdding, setAdding] = useState(false);
  const taken = query.data?.map(({ id }) => id) ?? [];

  if (server)
    return <Loaded query={query}>{(all) => <Detail key={server.id} id={server.id} all={all} />}</Loaded>;
  return (
    <Page
      title={t`Integrations`}
      about={t`The outside services whose tools the agent can use.`}
      actions={is_owner && <Button icon={Plus} onClick={() => setAdding(true)}>{t`Add your own`}</Button>}
    >
      {is_owner && <Tabs label={t`Integrations`} tabs={TABS} />}
      <Loaded query={query}>
        {(all) => (is_owner && isBrowsing ? <Catalogue taken={taken} /> : <InUse all={all} />)}
      </Loaded>
      {isAdding && <OwnServerDialog taken={taken} onClose={() => setAdding(false)} />}
    </Page>
  );
}

function InUse({ all }: { all: readonly Integration[] }): ReactNode {
  const { is_owner } = useMe();
  if (all.length === 0) {
    return (
      <Empty
        icon={Plug}
        title={t`No integrations yet`}
        next={
          is_owner
            ? t`Choose a service from the catalogue, or add any MCP server.`
            : t`Ask an owner to add the services that you need.`
        }
        action={
          is_owner && (
            <Link href={CATALOGUE} className={buttonClasses("primary")}>{t`Open the catalogue`}</Link>
          )
        }
      />
    );
  }
  return (
    <Paged items={all}>
      {(shown) => (
        <List>
          {shown.map((integration) => (
            <Entry key={integration.id} {...integration} />
          ))}
        </List>
      )}
    </Paged>
  );
}

function Entry({ id, description, host, personal, state, may_connect }: Integration): ReactNode {
  const isWanting = state === "needs_sign_in" || state === "needs_token";
  return (
    <Row
      icon={personal ? UserRound : Plug}
      title={
        <>
          {id} {STATES[state]} {personal && <Badge>{t`Personal`}</Badge>}
        </>
      }
      detail={description || host}
      actions={
        may_connect && (
          <Link href={pathOf(id)} className={buttonClasses()}>
            {isWanting ? t`Connect…` : t`Manage`}
            <span className="sr-only"> {id}</span>
          </Link>
        )
      }
    />
  );
}
