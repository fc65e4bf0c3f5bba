import { SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { classes } from "../../kit/classes.ts";
import { Dialog } from "../../kit/dialog.tsx";
import { SearchBox } from "../../kit/fields.tsx";
import { CARD } from "../../kit/layout.tsx";
import { matches } from "../../kit/search.ts";
import { Badge, Empty, Loaded, Paged } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { pathOf, type Service } from "./connection.tsx";
import { ServiceForm } from "./service-form.tsx";

const CATEGORIES: Readonly<Record<string, string>> = {
  ai: t`AI`,
  analytics: t`Analytics`,
  calendar: t`Calendar`,
  chat: t`Messaging`,
  cloud: t`Cloud`,
  cms: t`Websites`,
  code: t`Development`,
  contacts: t`Contacts`,
  crm: t`CRM`,
  data: t`Data`,
  design: t`Design`,
  docs: t`Documents`,
  files: t`Storage`,
  finance: t`Finance`,
  incidents: t`Incidents`,
  mail: t`Mail`,
  maps: t`Maps`,
  marketing: t`Marketing`,
  meetings: t`Meetings`,
  observability: t`Monitoring`,
  projects: t`Projects`,
  reference: t`Reference`,
  search: t`Web search`,
  support: t`Support`,
};

const PAGE_SIZE = 36;
const NEEDS: Readonly<Record<Service["needs"], string>> = {
  nothing: t`No account`,
  sign_in: t`A sign-in`,
  token: t`A token`,
  own_app: t`Your own app`,
};

export function Catalogue({ taken }: { taken: readonly string[] }): ReactNode {
  const query = useFoyerQuery("listServices", {}, { live: false });
  const [, navigate] = useLocation();
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<Service>();
  const open = (service: Service): void =>
    taken.includes(service.id) ? navigate(pathOf(service.id)) : setChosen(service);

  return (
    <div className="space-y-4">
      <SearchBox label={t`Search by name or kind`} value={search} onChange={setSearch} />
      <Loaded query={query}>
        {(services) => {
          const found = services.filter((service) => fits(service, search));
          if (found.length === 0)
            return (
              <Empty
                icon={SearchX}
                title={t`No service has those words`}
                next={t`If it has an MCP server, add it as your own.`}
              />
            );
          return (
            <Paged items={found} size={PAGE_SIZE}>
              {(shown) => (
                <ul className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
                  {shown.map((service) => (
                    <Tile
                      key={service.id}
                      service={service}
                      isAdded={taken.includes(service.id)}
                      onOpen={() => open(service)}
                    />
                  ))}
                </ul>
              )}
            </Paged>
          );
        }}
      </Loaded>
      {chosen && (
        <Dialog title={chosen.title} onClose={() => setChosen(undefined)}>
          <ServiceForm service={chosen} onAdded={() => navigate(pathOf(chosen.id))} />
        </Dialog>
      )}
    </div>
  );
}

function Tile({
  service,
  isAdded,
  onOpen,
}: {
  service: Service;
  isAdded: boolean;
  onOpen(): void;
}): ReactNode {
  const { title, category, needs } = service;
  return (
    <li className="min-w-0">
      <button
        type="button"
        onClick={onOpen}
        className={classes(CARD, "flex size-full items-center gap-3 p-3 text-left hover:border-edge")}
      >
        <span
          aria-hidden
          className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft font-semibold text-accent uppercase"
        >
          {title[0]}
        </span>
        <span className="min-w-0">
          <span className="block font-medium">
            {title} {isAdded && <Badge tone="good">{t`Added`}</Badge>}
          </span>
          <span className="block text-[13px] text-muted">
            {CATEGORIES[category] ?? category} · {NEEDS[needs]}
          </span>
        </span>
      </button>
    </li>
  );
}

function fits({ id, title, category, needs }: Service, search: string): boolean {
  return matches(search, id, title, category, CATEGORIES[category], NEEDS[needs]);
}
