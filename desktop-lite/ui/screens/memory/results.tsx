import { useIsMutating } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import type { Place } from "../files/places.ts";
import { Leaf } from "./tree.tsx";

const PAUSE_MS = 200;
const HITS = 30;

/** A search finds what one chat would recall. It may cost a call to an embeddings model, so it waits for a pause. */
export function Results({ words, places }: { words: string; places: readonly Place[] }): ReactNode {
  const [group, setGroup] = useState<number>();
  const [q, setQ] = useState("");
  const input = { workspace_id: useWorkspace(), group, q, limit: HITS };
  // Switched on again after a save or a removal, it asks anew.
  const enabled = useIsMutating() === 0 && q !== "";
  const query = useFoyerQuery("searchMemory", input, { enabled, live: false, keepPrevious: true });
  const groups = places.filter(({ kind }) => kind === "group");

  useEffect(() => {
    const timer = setTimeout(() => setQ(words), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [words]);

  return (
    <div className="space-y-2">
      {groups.length > 0 && (
        <select
          aria-label={t`Whose memory`}
          className="control"
          onChange={({ target }) => setGroup(Number(target.value) || undefined)}
        >
          <option value="">{t`In mine and the shared memory`}</option>
          {groups.map(({ group, title }) => (
            <option key={group} value={String(group)}>{t`In what ${title} recalls`}</option>
          ))}
        </select>
      )}
      <Loaded query={query}>
        {(hits) =>
          hits.length === 0 ? (
            <p className="p-2 text-muted">{t`No entry matches. Try other words.`}</p>
          ) : (
            <ul>
              {hits.map(({ name, text }) => (
                <Leaf
                  key={name}
                  spot={{ group: name.startsWith("shared/") ? undefined : group, path: name }}
                  title={text || name}
                  detail={name}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
    </div>
  );
}
