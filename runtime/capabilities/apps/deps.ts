import type { Clock } from "../../core/clock.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { Repositories } from "../../core/repositories.ts";
import type { Settings } from "../../core/settings.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import type { CapabilitySettings } from "../capability.ts";
import type { Integrations } from "../integrations/integrations.ts";

export interface AppDeps {
  readonly repos: Repositories;
  readonly workspaces: Workspaces;
  readonly gate: Gate;
  readonly integrations: Integrations;
  readonly clock: Clock;
  settings(): Pick<Settings & CapabilitySettings, "apps" | "mcp" | "publicUrl">;
  redact(text: string): string;
}
