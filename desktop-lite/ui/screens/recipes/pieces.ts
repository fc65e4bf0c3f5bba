import type { Output } from "../../../client/hooks.ts";
import { t } from "../../language/t.ts";

export type Installed = Output<"installRecipe">;
export type Preview = Output<"previewRecipe">;

export const KINDS: Readonly<Record<Installed["pieces"][number]["kind"], string>> = {
  instructions: t`Instructions`,
  skill: t`Skill`,
  integration: t`Integration`,
  app: t`App`,
  action: t`Action`,
  trigger: t`Trigger`,
  rule: t`Rule`,
  schedule: t`Schedule`,
  secret: t`Secret`,
};
