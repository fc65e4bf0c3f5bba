import { shell } from "../../app/session.ts";

/** In a window of the desktop app that has no token, or in a tab that has no hold on this one. */
export function openOutside(url: string): unknown {
  return shell ? shell.openIsolated(url) : window.open(url, "_blank", "noopener,noreferrer");
}
