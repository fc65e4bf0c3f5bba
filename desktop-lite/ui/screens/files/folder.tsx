import {
  File,
  FileImage,
  FileText,
  FolderClosed,
  FolderOpen,
  Link2,
  type LucideIcon,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { type Output, useFoyerMutation, useFoyerPages } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { ConfirmButton } from "../../kit/dialog.tsx";
import { List } from "../../kit/layout.tsx";
import { MorePages } from "../../kit/paging.tsx";
import { Empty, Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { addressOf, type Spot } from "./places.ts";
import { DownloadButton, Facts } from "./preview.tsx";
import { Uploads } from "./uploads.tsx";

type Item = Output<"listFiles">["items"][number];

export function Folder({ folder, crumbs }: { folder: Spot; crumbs: ReactNode }): ReactNode {
  const query = useFoyerPages("listFiles", { workspace_id: useWorkspace(), ...folder }, ({ next }) =>
    next === null ? undefined : { offset: next },
  );
  const isWritable = query.data?.pages[0]?.is_writable;

  return (
    <Uploads folder={folder} isAllowed={isWritable} heading={crumbs}>
      <Loaded query={query}>
        {({ pages }) => {
          const items = pages.flatMap((page) => page.items);
          return items.length === 0 && !query.hasNextPage ? (
            <Empty
              icon={FolderOpen}
              title={t`This folder is empty`}
              next={
                isWritable
                  ? t`Drop files here, or ask the agent to make one.`
                  : t`To put a file here, ask the agent in a chat.`
              }
            />
          ) : (
            <List>
              {items.map((item) => (
                <ItemRow key={item.name} item={item} folder={folder} />
              ))}
            </List>
          );
        }}
      </Loaded>
      <MorePages query={query} />
    </Uploads>
  );
}

function ItemRow({ item, folder }: { item: Item; folder: Spot }): ReactNode {
  const { name, kind, is_writable } = item;
  const workspace_id = useWorkspace();
  const remove = useFoyerMutation("deleteFile");
  const spot = { ...folder, path: `${folder.path}${name}${kind === "folder" ? "/" : ""}` };
  const Icon = iconOf(item);

  return (
    <li className="flex min-h-12 items-center gap-3 py-1 pr-2 pl-4">
      <Icon aria-hidden className={`size-4.5 shrink-0 ${kind === "folder" ? "text-accent" : "text-muted"}`} />
      <div className="flex min-w-0 flex-1 flex-col justify-between gap-x-4 sm:flex-row sm:items-center">
        {kind === "other" ? (
          <bdi className="text-muted wrap-anywhere">{name}</bdi>
        ) : (
          <Link
            href={addressOf("/files", spot)}
            className="-mx-1 min-w-0 flex-1 rounded p-1 font-medium -outline-offset-2 wrap-anywhere hover:underline"
          >
            <bdi>{name}</bdi>
          </Link>
        )}
        {kind === "other" ? (
          <span className="text-xs text-muted">{t`A link or a special file`}</span>
        ) : (
          <Facts {...item} />
        )}
      </div>
      {kind === "file" && (
        <div className="flex shrink-0">
          <DownloadButton file={spot} look="quiet" label={t`Download ${name}`} />
          {is_writable && (
            <ConfirmButton
              look="quiet"
              icon={Trash2}
              label={t`Delete ${name}`}
              question={t`Delete ${name}?`}
              consequence={t`The file is gone for good.`}
              verb={t`Delete`}
              onConfirm={() => remove.mutateAsync({ workspace_id, ...spot })}
            />
          )}
        </div>
      )}
    </li>
  );
}

function iconOf({ name, kind }: Item): LucideIcon {
  if (kind !== "file") return kind === "folder" ? FolderClosed : Link2;
  if (/\.(png|jpe?g|gif|webp|svg)$/i.test(name)) return FileImage;
  return /\.(md|markdown|txt|csv|pdf|docx?)$/i.test(name) ? FileText : File;
}
