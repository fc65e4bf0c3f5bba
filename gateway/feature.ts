import type { Command as Program } from "commander";
import type { LocalChannel } from "../channels/local/index.ts";
import type { ApprovalService } from "../runtime/core/permissions/approvals.ts";
import type { Tool } from "../runtime/core/tools/tool.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Basics } from "./basics.ts";
import type { ConfigFile, ConfigSection } from "./config/config.ts";
import type { Connections } from "./connections/connections.ts";
import type { ChatHerald } from "./egress/notifier.ts";
import type { Identify } from "./http/caller.ts";
import type { CallerTurns } from "./http/caller-turns.ts";
import type { Route } from "./http/route.ts";
import type { Entrance } from "./http/server.ts";
import type { Admission } from "./ingress/admission.ts";
import type { Command, Commands } from "./ingress/commands.ts";
import type { Ingress } from "./ingress/ingress.ts";
import type { Keeper } from "./ingress/keeper.ts";
import type { Revocations } from "./ingress/revocations.ts";
import type { ScheduledBackups } from "./operations/backup/scheduled.ts";
import type { Check, Patient } from "./operations/doctor/check.ts";
import type { Status } from "./status.ts";

/**
 * How people reach one part of Foyer: its settings, commands and routes. Every member is optional, and imports
 * its code when it is called. So the CLI loads no gateway, and a gateway that only chats loads no route.
 */
export interface Feature {
  config?(): Promise<ConfigSection>;
  cli?(program: Program, context: CliContext): Promise<void>;
  checks?(patient: Patient): Promise<Check[]>;
  /** Called once, when a gateway is put together. */
  open?(deps: FeatureDeps): Promise<OpenFeature>;
}

/** A feature inside a running gateway. */
export interface OpenFeature {
  readonly commands?: readonly Command[];
  /** Those that need the gateway, for instance to edit foyer.yaml. All others belong to a capability. */
  readonly tools?: readonly Tool[];
  routes?(parts: ApiParts): Promise<readonly Route[]>;
  endpoints?(parts: ApiParts): Promise<readonly Entrance[]>;
  /** Cleans up after a crash, before anything runs. */
  recover?(): Promise<void> | void;
  start?(): void;
  /** Called after `start`, and after every change of the configuration. */
  reconfigure?(): void;
  stop?(graceMs: number): Promise<void> | void;
  /** What is wrong now, for the status. */
  problems?(): readonly (string | undefined)[];
}

export interface FeatureDeps {
  readonly basics: Basics;
  readonly runtime: Runtime;
  readonly connections: Connections;
  readonly local: LocalChannel;
  readonly ingress: Ingress;
  readonly commands: Commands;
  readonly keeper: Keeper;
  readonly admission: Admission;
  readonly revocations: Revocations;
  readonly desk: ApprovalService;
  readonly herald: ChatHerald;
  readonly backups: ScheduledBackups;
  status(): Status;
}

/** What routes and endpoints are made with. */
export interface ApiParts extends FeatureDeps {
  readonly callerTurns: CallerTurns;
  readonly identify: Identify;
}

export interface CliContext {
  /** Of the home that FOYER_HOME names. */
  configFile(): Promise<ConfigFile>;
  readonly features: readonly Feature[];
}
