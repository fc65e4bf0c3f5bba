import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Page } from "../../kit/layout.tsx";
import { Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { Folder } from "./folder.tsx";
import {
  addressOf,
  type FileRef,
  PLACE_ICONS,
  type Place,
  placeOf,
  rootOf,
  titleOf,
  useFileRef,
} from "./places.ts";
import { Preview } from "./preview.tsx";

export default function Files(): ReactNode {
  const query = useFoyerQuery("listPlaces", { workspace_id: useWorkspace() });
  const [, navigate] = useLocation();
  const fileRef = useFileRef();
  const folder = { ...fileRef, path: fileRef.path.replace(/[^/]+$/, "") };
  const address = addressOf("/files", folder);

  return (
    <Page isWide title={t`Files`} about={t`What the agent reads and writes, and what people have sent it.`}>
      <Loaded query={query}>
        {(places) => {
          const place = placeOf(folder, places);
          return (
            <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[13rem_minmax(0,1fr)]">
              <Places places={places} chosen={place} />
              <Folder
                key={address}
                folder={folder}
                crumbs={place && <Crumbs place={place} folder={folder} />}
              />
            </div>
          );
        }}
      </Loaded>
      {fileRef.path !== folder.path && (
        <Preview file={fileRef} onClose={() => navigate(address, { replace: true })} />
      )}
    </Page>
  );
}

function Places({ places, chosen }: { places: readonly Place[]; chosen: Place | undefined }): ReactNode {
  return (
    <nav aria-label={t`Folders`} className="flex gap-1 overflow-x-auto p-1 lg:max-h-[70dvh] lg:flex-col">
      {places.map((place) => {
        const Icon = PLACE_ICONS[place.kind];
        const href = addressOf("/files", rootOf(place));
        return (
          <Link
            key={href}
            href={href}
            aria-current={place === chosen ? "true" : undefined}
            className="flex min-h-9 max-w-56 shrink-0 items-center gap-2 rounded-lg px-2.5 font-medium text-muted hover:bg-sunken aria-[current]:bg-accent-soft aria-[current]:text-accent"
          >
            <Icon aria-hidden className="size-4 shrink-0" />
            <bdi className="truncate">{titleOf(place)}</bdi>
          </Link>
        );
      })}
    </nav>
  );
}

function Crumbs({ place, folder }: { place: Place; folder: FileRef }): ReactNode {
  const names = folder.path.slice(place.path.length).split("/").slice(0, -1);
  const crumbs = [titleOf(place), ...names].map((title, depth) => ({
    title,
    path: place.path + [...names.slice(0, depth), ""].join("/"),
  }));
  return (
    <nav aria-label={t`Path`} className="flex min-w-0 flex-wrap items-center gap-1">
      {crumbs.map(({ title, path }) =>
        path === folder.path ? (
          <h2 key={path} className="font-semibold wrap-anywhere">
            {title}
          </h2>
        ) : (
          <span key={path} className="flex items-center gap-1 text-muted">
            <Link
              href={addressOf("/files", { ...folder, path })}
              className="py-1 wrap-anywhere hover:underline"
            >
              {title}
            </Link>
            <ChevronRight aria-hidden className="size-4 shrink-0" />
          </span>
        ),
      )}
    </nav>
  );
}
