/** Buttons that open an app beside the conversation. */
import { PanelRightOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { useFoyerQuery } from "../../../client/hooks.ts";
import { useWorkspace } from "../../app/me.tsx";
import { Button, buttonClasses } from "../../kit/button.tsx";
import { Dialog } from "../../kit/dialog.tsx";
import { Loaded } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";
import { WatchBrowser } from "../browser/link.tsx";
import type { Step, Turn } from "../chat/history.ts";
import { type App, ICONS, pathOf } from "./app.ts";

export function OpenBeside({ sessionId, className }: { sessionId: string; className?: string }): ReactNode {
  const [isChoosing, setChoosing] = useState(false);
  return (
    <>
      <Button
        look="quiet"
        icon={PanelRightOpen}
        label={t`Open an app beside this`}
        className={className}
        onClick={() => setChoosing(true)}
      />
      {isChoosing && (
        <Dialog title={t`Open an app beside this`} onClose={() => setChoosing(false)}>
          <Choices sessionId={sessionId} />
        </Dialog>
      )}
    </>
  );
}

function Choices({ sessionId }: { sessionId: string }): ReactNode {
  return (
    <Loaded query={useFoyerQuery("listApps", { workspace_id: useWorkspace() }, { live: false })}>
      {(apps) => (
        <div className="flex flex-col items-start gap-2">
          {apps.map((app) => (
            <AppLink key={app.name} app={app} sessionId={sessionId}>
              {app.title}
            </AppLink>
          ))}
          <WatchBrowser sessionId={sessionId} />
          <Link href="/apps" className="link mt-1">
            {apps.length > 0 ? t`All apps` : t`There are none yet. See Apps.`}
          </Link>
        </div>
      )}
    </Loaded>
  );
}

/** The apps that a turn has used. */
export function AppOffers({ turn, sessionId }: { turn: Turn; sessionId: string }): ReactNode {
  const steps = turn.parts.filter(
    (part): part is Step =>
      part.type === "step" && part.state === "done" && /^(app|tasks)_|__/.test(part.tool),
  );
  // By the key, an app that a later step has built is looked for.
  return steps.length > 0 && <Offers key={steps.length} steps={steps} sessionId={sessionId} />;
}

function Offers({ steps, sessionId }: { steps: readonly Step[]; sessionId: string }): ReactNode {
  const [location] = useHashLocation();
  const input = { workspace_id: useWorkspace(), discover: "false" };
  const { data: apps = [] } = useFoyerQuery("listApps", input, { live: false });
  const isUsed = ({ name, tools }: App): boolean =>
    steps.some(
      ({ tool, gist }) => tools.includes(tool) || (tool.startsWith("app_") && gist.toLowerCase() === name),
    );
  return (
    <div className="flex flex-wrap gap-2 py-1.5 text-sm empty:hidden">
      {apps
        .filter((app) => isUsed(app) && location !== pathOf(app.name, sessionId))
        .map((app) => (
          <AppLink key={app.name} app={app} sessionId={sessionId}>{t`Open ${app.title}`}</AppLink>
        ))}
    </div>
  );
}

function AppLink({ app, sessionId, children }: { app: App; sessionId: string; children: string }): ReactNode {
  const Icon = ICONS[app.kind];
  return (
    <Link href={pathOf(app.name, sessionId)} className={`${buttonClasses()} max-w-full`}>
      <Icon aria-hidden className="size-4 shrink-0 text-accent" />
      <span className="truncate">{children}</span>
    </Link>
  );
}
