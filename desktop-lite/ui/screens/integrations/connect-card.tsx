import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useMe } from "../../app/me.tsx";
import { Card } from "../../kit/layout.tsx";
import { Loaded, Notice } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { Connection, STATES, whomItServes } from "./connection.tsx";
import { ServiceForm } from "./service-form.tsx";

/** Connects one integration, wherever it is found missing. It has forms of its own, so it cannot stand inside one. */
export function ConnectCard({ name }: { name: string }): ReactNode {
  const query = useFoyerQuery("listIntegrations", {});
  const integration = query.data?.find(({ id }) => id === name);
  const isConnected = integration?.state === "connected";
  return (
    <Card role="group" aria-label={t`Connect ${name}`} className="space-y-3">
      <div className="flex items-center gap-3">
        <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
          <Plug aria-hidden className="size-4.5" />
        </span>
        <div className="min-w-0 flex-1 wrap-anywhere">
          <p className="font-semibold">{isConnected ? name : t`Connect ${name}`}</p>
          {integration && <p className="text-muted">{whomItServes(integration)}</p>}
        </div>
        <span role="status">{integration && STATES[integration.state]}</span>
      </div>
      {!isConnected && (
        <Loaded query={query}>
          {() =>
            integration ? <Connection key={name} integration={integration} /> : <Missing name={name} />
          }
        </Loaded>
      )}
    </Card>
  );
}

function Missing({ name }: { name: string }): ReactNode {
  const { is_owner } = useMe();
  const catalogue = useFoyerQuery("listServices", {}, { enabled: is_owner, live: false });
  if (!is_owner) return <Notice>{t`An owner has to connect ${name}.`}</Notice>;
  return (
    <Loaded query={catalogue}>
      {(services) => {
        const service = services.find(({ id }) => id === name);
        if (service) return <ServiceForm service={service} />;
        return (
          <Notice action={<Link href="/integrations" className="link">{t`Integrations`}</Link>}>
            {t`${name} is not in the catalogue. Add it as a server of your own.`}
          </Notice>
        );
      }}
    </Loaded>
  );
}
