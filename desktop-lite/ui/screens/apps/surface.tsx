import { ExternalLink, Globe } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { type Output, useClient } from "../../../client/hooks.ts";
import { useLive } from "../../app/live.ts";
import { GATEWAY_URL } from "../../app/session.ts";
import { Button } from "../../kit/button.tsx";
import { useCell } from "../../kit/cell.ts";
import { classes } from "../../kit/classes.ts";
import { problemOf } from "../../kit/problem.ts";
import { Empty, Notice, Spinner } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import type { Named, Opening } from "./app.ts";
import { openOutside } from "./app.ts";
import { Host } from "./host.ts";
import { Asks, Unaccepted } from "./notices.tsx";

/** Without `allow-same-origin`, a page has no origin, and so none of this one's storage. */
const SANDBOX = "allow-scripts allow-forms";
const SETTLE_MS = 500;

interface SurfaceProps {
  readonly app: Output<"getApp">;
  readonly named: Named;
  readonly sessionId: string;
  onOpened(): void;
  onReload(): void;
}

type State = { opening: Opening; host: Host } | { problem: string };

/** One opening of an app. To open it again, give it another key. */
export function Surface({ app, named, sessionId, onOpened, onReload }: SurfaceProps): ReactNode {
  const [client, live] = [useClient(), useLive()];
  const [state, setState] = useState<State>();

  const open = useEffectEvent(async (signal: AbortSignal): Promise<void> => {
    try {
      const opening = await client.call("openApp", { ...named, origin: location.origin }, signal);
      const isSite = app.kind === "site";
      setState({ opening, host: new Host({ client, live, named, sessionId, opening, isSite }) });
      onOpened();
    } catch (error) {
      setState({ problem: problemOf(error) });
      void live.refresh();
    }
  });
  useEffect(() => {
    const life = new AbortController();
    void open(life.signal);
    return () => life.abort();
  }, []);

  if (!state) return <Spinner />;
  if ("problem" in state) return <Failed problem={state.problem} onReload={onReload} />;
  if (state.opening.address) return <Framed {...state} app={app} named={named} onReload={onReload} />;
  return (
    <div className="p-4">
      <Empty
        icon={Globe}
        title={t`${app.title} opens on its own`}
        next={t`This site cannot be shown inside another page. The conversation stays here.`}
        action={
          <Button
            look="primary"
            icon={ExternalLink}
            onClick={() => openOutside(app.url ?? "")}
          >{t`Open ${app.title}`}</Button>
        }
      />
    </div>
  );
}

function Failed({ problem, onReload }: { problem: string; onReload(): void }): ReactNode {
  return (
    <div className="p-3">
      <Notice tone="bad" action={<Button onClick={onReload}>{t`Try again`}</Button>}>
        {problem}
      </Notice>
    </div>
  );
}

type FramedProps = Pick<SurfaceProps, "app" | "named" | "onReload"> & { opening: Opening; host: Host };

function Framed({ app, named, opening, host, onReload }: FramedProps): ReactNode {
  const frame = useRef<HTMLIFrameElement>(null);
  const [stopped, trouble] = [useCell(host.stopped), useCell(host.trouble)];
  const [waits, offer] = [useCell(host.calls.waits), useCell(host.offer)];
  const isSettled = useSettled(JSON.stringify([trouble, offer, waits.map(({ id }) => id)]));
  useLayoutEffect(() => (frame.current ? host.attach(frame.current) : undefined), [host]);
  useEffect(() => host.follow(app.showing), [host, app.showing]);

  if (stopped) return <Failed problem={stopped} onReload={onReload} />;
  return (
    <>
      {trouble && <Failed problem={trouble} onReload={onReload} />}
      <div
        className={classes(
          "max-h-2/3 shrink-0 space-y-2 overflow-y-auto border-b p-3 empty:hidden",
          !isSettled && "pointer-events-none",
        )}
      >
        {opening.is_unreachable && (
          <Notice tone="warn">{t`Foyer's server cannot reach this site. If nothing shows below, check its address.`}</Notice>
        )}
        {opening.unaccepted.length > 0 && <Unaccepted named={named} permissions={opening.unaccepted} />}
        <Asks host={host} title={app.title} />
      </div>
      <iframe
        ref={frame}
        title={app.title}
        src={`${GATEWAY_URL}/${opening.address}`}
        // A site's document is Foyer's own wrapper, which sandboxes the site inside it.
        sandbox={app.kind === "site" ? undefined : SANDBOX}
        allow={opening.features}
        referrerPolicy="no-referrer"
        className="min-h-0 w-full flex-1"
      />
    </>
  );
}

/** An app chooses when a card appears, and so could put its button under a press that was meant for something else. */
function useSettled(shown: string): boolean {
  const [settled, setSettled] = useState(shown);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(shown), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return settled === shown;
}
