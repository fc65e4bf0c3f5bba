import { useEffect, useState } from "react";
import { FoyerError } from "../../../client/client.ts";
import { type Input, type Output, useClient } from "../../../client/hooks.ts";
import { problemOf } from "../../kit/problem.ts";

export type Whose = Input<"watchBrowser">;
export type BrowserState = Output<"watchBrowser">;

export interface Watched {
  readonly state?: BrowserState;
  /** The address of the latest picture. */
  readonly frame?: string;
  readonly problem?: string;
}

const RETRY_MS = 1000;

/** A browser's state and picture, for as long as the component is shown. */
export function useBrowser({ group, workspace_id }: Whose): Watched {
  const client = useClient();
  const [watched, setWatched] = useState<Watched>({});

  useEffect(() => {
    const leaving = new AbortController();
    let retry: ReturnType<typeof setTimeout> | undefined;

    async function watch(): Promise<void> {
      try {
        for await (const event of client.stream("watchBrowser", { group, workspace_id }, leaving.signal)) {
          if (event.type === "state")
            setWatched(({ frame }) => ({ state: event.state, frame: event.state.open ? frame : undefined }));
          if (event.type === "frame")
            setWatched((old) => ({ ...old, frame: `data:image/jpeg;base64,${event.data}` }));
        }
      } catch (error) {
        // The banner tells of a lost connection.
        if (error instanceof FoyerError && error.status < 500)
          return setWatched({ problem: problemOf(error) });
      }
      if (!leaving.signal.aborted) retry = setTimeout(watch, RETRY_MS);
    }

    void watch();
    return () => {
      leaving.abort();
      clearTimeout(retry);
    };
  }, [client, group, workspace_id]);

  return watched;
}
