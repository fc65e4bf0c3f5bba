import { WifiOff } from "lucide-react";
import { Component, type ReactNode, Suspense, useEffect, useState } from "react";
import { Redirect, useLocation } from "wouter";
import { Button } from "../kit/button.tsx";
import { useCell } from "../kit/cell.ts";
import { problemOf } from "../kit/problem.ts";
import { Notice, Spinner } from "../kit/status.tsx";
import { t } from "../language/t.ts";
import { useLive } from "./live.ts";
import { useMe, useWorkspace } from "./me.tsx";
import { Sidebar, TabBar } from "./menu.tsx";
import { Palette } from "./palette.tsx";
import { isAt, screensFor } from "./screens.ts";

export function Frame(): ReactNode {
  const me = useMe();
  const workspace = useWorkspace();
  const [location] = useLocation();
  const [isJumping, setJumping] = useState(false);
  const screen = screensFor(me.is_owner).find((candidate) => isAt(candidate, location));

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setJumping((is) => !is);
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  if (!screen) return <Redirect replace to={me.is_owner && !me.is_set_up ? "/setup" : "/approvals"} />;
  return (
    <div className="flex h-dvh flex-col md:flex-row">
      <Sidebar onJump={() => setJumping(true)} />
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        <LostConnection />
        <main key={`${screen.path} ${workspace}`} className="relative min-h-0 flex-1 overflow-y-auto">
          <Boundary>
            <Suspense fallback={<Spinner />}>
              <screen.view />
            </Suspense>
          </Boundary>
        </main>
      </div>
      <TabBar />
      {isJumping && <Palette onClose={() => setJumping(false)} />}
    </div>
  );
}

function LostConnection(): ReactNode {
  const isLost = useCell(useLive().isLost);
  return (
    <div role="status">
      {isLost && (
        <p className="flex items-center justify-center gap-2 bg-warn-soft px-4 py-2 font-medium text-warn">
          <WifiOff aria-hidden className="size-4 shrink-0" />
          {t`The connection to Foyer is lost. Reconnecting…`}
        </p>
      )}
    </div>
  );
}

/** Keeps a fault to the part that has it. The usual one is a script that an upgrade has replaced, which a reload mends. */
class Boundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {};

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: problemOf(error) };
  }

  override render(): ReactNode {
    const { problem } = this.state;
    if (problem === undefined) return this.props.children;
    return (
      <div className="p-6">
        <Notice tone="bad" action={<Button onClick={() => location.reload()}>{t`Reload`}</Button>}>
          {t`This could not be shown: ${problem}`}
        </Notice>
      </div>
    );
  }
}
