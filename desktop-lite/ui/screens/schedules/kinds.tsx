import { Activity, AlarmClock, type LucideIcon, Newspaper, Sparkles, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Output } from "../../../client/hooks.ts";
import { Badge } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";

export type Schedule = Output<"getSchedule">;

export const KINDS: Readonly<Record<Schedule["kind"], { icon: LucideIcon; title: string }>> = {
  prompt: { icon: Sparkles, title: t`The agent's answer to a prompt` },
  digest: { icon: Newspaper, title: t`A digest of groups` },
  monitor: { icon: Activity, title: t`A report, only when there is news` },
  text: { icon: AlarmClock, title: t`A fixed text` },
  action: { icon: Wrench, title: t`The output of an action` },
};

export function StateBadge({ schedule: { state, pause_reason } }: { schedule: Schedule }): ReactNode {
  if (state === "finished") return <Badge>{t`No further runs`}</Badge>;
  if (state === "paused")
    return pause_reason ? (
      <Badge tone="bad">{t`Paused by Foyer`}</Badge>
    ) : (
      <Badge tone="warn">{t`Paused`}</Badge>
    );
  return null;
}
