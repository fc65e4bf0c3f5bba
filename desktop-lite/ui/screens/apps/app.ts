import { AppWindow, Globe, type LucideIcon, SquareKanban, WandSparkles } from "lucide-react";
import type { Output } from "../../../client/hooks.ts";
import { shell } from "../../app/session.ts";

export type App = Output<"listApps">[number];
export type Opening = Output<"openApp">;

/** An app, as the API names it. */
export interface Named {
  readonly name: string;
  readonly workspace_id: string;
}

export const ICONS: Readonly<Record<App["kind"], LucideIcon>> = {
  board: SquareKanban,
  server: AppWindow,
  site: Globe,
  files: WandSparkles,
};

export function pathOf(name: string, sessionId?: string): string {
  return `/apps/${name}${sessionId ? `/${encodeURIComponent(sessionId)}` : ""}`;
}

/** Opens it in a desktop window that has no token, or in a tab with no access to this one. */
export function openOutside(url: string): unknown {
  return shell ? shell.openIsolated(url) : window.open(url, "_blank", "noopener,noreferrer");
}
