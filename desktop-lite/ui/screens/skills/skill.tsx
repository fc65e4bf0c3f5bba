import type { ReactNode } from "react";
import { type Output, useFoyerMutation } from "../../../client/hooks.ts";
import { Button } from "../../kit/button.tsx";
import { t } from "../../language/t.ts";

export type Skill = Output<"changeSkill">;

export function pathOf({ name }: Skill): string {
  return `/skills/${encodeURIComponent(name)}`;
}

export function Toggle({ name, workspace_id, enabled }: Skill): ReactNode {
  const change = useFoyerMutation("changeSkill");
  return (
    <Button onClick={() => change.mutateAsync({ name, workspace_id, enabled: !enabled })}>
      {enabled ? t`Disable` : t`Enable`}
    </Button>
  );
}
