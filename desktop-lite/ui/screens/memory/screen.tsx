import { BookOpenText, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button } from "../../kit/button.tsx";
import { classes } from "../../kit/classes.ts";
import { SearchBox } from "../../kit/fields.tsx";
import { CARD, Page } from "../../kit/layout.tsx";
import { Empty, Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { addressOf, type Place, placeOf, useSpot } from "../files/places.ts";
import { Entry } from "./editor.tsx";
import { NewEntry } from "./new-entry.tsx";
import { Results } from "./results.tsx";
import { Tree, Unsaved } from "./tree.tsx";

export default function Memory(): ReactNode {
  const query = useFoyerQuery("listPlaces", { workspace_id: useWorkspace() });
  const [isNaming, setNaming] = useState(false);
  return (
    <Page
      isWide
      title={t`Memory`}
      about={t`What the agent remembers, for you to correct.`}
      actions={<Button icon={Plus} onClick={() => setNaming(true)}>{t`New entry`}</Button>}
    >
      <Loaded query={query}>
        {(all) => {
          const places = all.filter(({ kind }) => kind !== "attached");
          return (
            <>
              <Columns places={places} />
              {isNaming && <NewEntry places={places} onClose={() => setNaming(false)} />}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

/** A narrow screen shows one of the two. */
function Columns({ places }: { places: readonly Place[] }): ReactNode {
  const spot = useSpot();
  const [search, setSearch] = useState("");
  return (
    <div className="grid grid-cols-1 items-start gap-5 lg:grid-cols-[19rem_minmax(0,1fr)]">
      <nav
        aria-label={t`All entries`}
        className={classes(
          CARD,
          "flex flex-col gap-2 p-2 lg:max-h-[calc(100dvh-10.5rem)]",
          spot.path !== "" && "max-lg:hidden",
        )}
      >
        <SearchBox label={t`Search memory`} value={search} onChange={setSearch} />
        <div className="min-h-0 overflow-y-auto">
          {search.trim() ? <Results words={search.trim()} places={places} /> : <Tree places={places} />}
        </div>
        <Unsaved />
      </nav>
      {spot.path ? (
        <Entry key={addressOf("/memory", spot)} spot={spot} place={placeOf(spot, places)} />
      ) : (
        <div className="max-lg:hidden">
          <Empty
            icon={BookOpenText}
            title={t`Choose an entry`}
            next={t`Or write a new one. In a chat, tell the agent to remember something, or send \`!remember TEXT\`.`}
          />
        </div>
      )}
    </div>
  );
}
