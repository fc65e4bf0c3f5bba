import type { Command as Program } from "commander";
import type { LocalChannel } from "../channels/local/index.ts";
import type { ApprovalService } from "../runtime/core/permissions/approvals.ts";
import type { Tool } from "../runtime/core/tools/tool.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { ConfigFile, ConfigSection } from "./config/config.ts";
import type { Connections } from "./connections/connections.ts";
import type { GatewayContext } from "./context.ts";
import type { ChatNotifier } from "./egress/notifier.ts";
import type { Identify } from "./http/caller.ts";
import type { CallerTurns } from "./http/caller-turns.ts";
import type { Route } from "./http/route.ts";
import type { HttpEndpoint } from "./http/server.ts";
import type { Admission } from "./ingress/admission.ts";
import type { Command, Commands } from "./ingress/commands.ts";
import type { Ingress } from "./ingress/ingress.ts";
import type { MessageRecorder } from "./ingress/recorder.ts";
import type { Revocations } from "./ingress/revocations.ts";
import type { ScheduledBackups } from "./operations/backup/scheduled.ts";
import type { Check, CheckContext } from "./operations/doctor/check.ts";
import type { Status } from "./status.ts";

/**
 * How people reach one part of Foyer: its settings, commands and routes. Every member is optional, and imports
 * its code when it is called. So the CLI loads no gateway, and a gateway that only chats loads no route.
 */
export interface Feature {
  config?(): Promise<ConfigSection>;
  cli?(program: Program, context: CliContext): Promise<void>;
  checks?(subject: CheckContext): Promise<Check[]>;
  /** Called once, when a gateway is put together. */
  open?(deps: FeatureDeps): Promise<OpenFeature>;
}

/** A feature inside a running gateway. */
export interface OpenFeature {
  readonly commands?: readonly Command[];
  /** Those that need the gateway, for instance to edit foyer.yaml. All others belong to a capability. */
  readonly tools?: readonly Tool[];
  routes?(deps: ApiDeps): Promise<readonly Route[]>;
  endpoints?(deps: ApiDeps): Promise<readonly HttpEndpoint[]>;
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
  readonly context: GatewayContext;
  readonly runtime: Runtime;
  readonly connections: Connections;
  readonly local: LocalChannel;
  readonly ingress: Ingress;
  readonly commands: Commands;
  readonly recorder: MessageRecorder;
  readonly admission: Admission;
  readonly revocations: Revocations;
  readonly approvalService: ApprovalService;
  readonly notifier: ChatNotifier;
  readonly backups: ScheduledBackups;
  status(): Status;
}

export interface ApiDeps extends FeatureDeps {
  readonly callerTurns: CallerTurns;
  readonly identify: Identify;
}

export interface CliContext {
  /** Of the home that FOYER_HOME names. */
  configFile(): Promise<ConfigFile>;
  readonly features: readonly Feature[];
}
