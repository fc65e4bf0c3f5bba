import type { ApprovalService } from "../../runtime/core/permissions/approvals.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { ChatHerald } from "../approvals/herald.ts";
import type { Basics } from "../basics.ts";
import type { Admission } from "../ingress/admission.ts";
import type { Linking } from "../ingress/linking.ts";
import type { Connecting } from "../integrations/connecting.ts";
import type { Status } from "../status.ts";
import { claimCommand, doorkeeper } from "./admission.ts";
import { decisionCommands } from "./approvals.ts";
import { Commands } from "./commands.ts";
import { connectCommand } from "./connect.ts";
import { linkCommand } from "./link.ts";
import { memoryCommands } from "./memory.ts";
import { openCommand } from "./open.ts";
import { scheduleCommands } from "./schedules.ts";
import { skillCommands } from "./skills.ts";
import { statusCommand } from "./status.ts";
import { toolCommands } from "./tools.ts";
import { turnCommands } from "./turns.ts";

/** What the commands act on. */
export interface CommandParts {
  readonly basics: Basics;
  readonly runtime: Runtime;
  readonly desk: ApprovalService;
  readonly herald: ChatHerald;
  readonly admission: Admission;
  readonly linking: Linking;
  readonly connecting: Connecting;
  status(): Status;
}

/** In the order in which the help lists them. */
export function chatCommands(parts: CommandParts): Commands {
  const { basics, runtime, desk, herald, admission, linking, connecting, status } = parts;
  return new Commands([
    statusCommand(basics, status),
    ...turnCommands(basics, runtime.waits),
    ...toolCommands(basics, runtime),
    ...decisionCommands(basics, desk, herald, doorkeeper(basics, admission)),
    ...memoryCommands(runtime),
    ...scheduleCommands(runtime),
    linkCommand(basics, linking),
    ...skillCommands(runtime),
    connectCommand(basics, runtime, connecting),
    openCommand(basics),
    claimCommand(basics, admission),
  ]);
}
