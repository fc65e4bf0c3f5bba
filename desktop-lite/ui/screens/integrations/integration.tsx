import type { ReactNode } from "react";
import type { Output } from "../../../client/hooks.ts";
import { Badge } from "../../kit/status.tsx";
import { t } from "../../language/t.ts";

export type Integration = Output<"putIntegration">;
export type Service = Output<"listServices">[number];

export const STATES: Readonly<Record<Integration["state"], ReactNode>> = {
  connected: <Badge tone="good">{t`Connected`}</Badge>,
  needs_sign_in: <Badge tone="warn">{t`Needs a sign-in`}</Badge>,
  needs_token: <Badge tone="warn">{t`Needs a valid token`}</Badge>,
  failing: <Badge tone="bad">{t`Did not start`}</Badge>,
  unused: <Badge>{t`Not used yet`}</Badge>,
};

export function whomItServes({ personal }: Integration): string {
  return personal ? t`Your own account, which serves you alone.` : t`It serves the whole team.`;
}

export function pathOf(id: string): string {
  return `/integrations/server/${id}`;
}
