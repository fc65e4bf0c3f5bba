import { approvalRoutes } from "./approvals.ts";
import { appRoutes } from "./apps.ts";
import { auditRoutes } from "./audit.ts";
import { browserRoutes } from "./browser.ts";
import { capabilityRoutes } from "./capabilities.ts";
import { chatRoutes } from "./chats.ts";
import { deviceRoutes } from "./devices.ts";
import { eventRoutes } from "./events.ts";
import { fileBrowsingRoutes } from "./file-browsing.ts";
import { fileChangeRoutes } from "./file-changes.ts";
import { downloadRoutes } from "./file-download.ts";
import { historyRoutes } from "./history.ts";
import { integrationRoutes } from "./integrations.ts";
import { integrationUseRoutes } from "./integrations-use.ts";
import { memoryRoutes } from "./memory.ts";
import { memoryEditorRoutes } from "./memory-editor.ts";
import { peopleRoutes } from "./people.ts";
import { privacyRoutes } from "./privacy.ts";
import { recipeRoutes } from "./recipes.ts";
import type { ApiParts, Route } from "./route.ts";
import { ruleRoutes } from "./rules.ts";
import { runRoutes } from "./run.ts";
import { scheduleRoutes } from "./schedules.ts";
import { sessionRoutes } from "./sessions.ts";
import { setupRoutes } from "./setup.ts";
import { skillRoutes } from "./skills.ts";
import { statusRoutes } from "./status.ts";
import { timelineRoutes } from "./timeline.ts";
import { tokenRoutes } from "./tokens.ts";
import { usageRoutes } from "./usage.ts";
import { workspaceRoutes } from "./workspaces.ts";

export function apiRoutes(parts: ApiParts): Route[] {
  return [
    runRoutes,
    sessionRoutes,
    timelineRoutes,
    statusRoutes,
    setupRoutes,
    peopleRoutes,
    privacyRoutes,
    chatRoutes,
    historyRoutes,
    approvalRoutes,
    eventRoutes,
    deviceRoutes,
    ruleRoutes,
    capabilityRoutes,
    auditRoutes,
    usageRoutes,
    skillRoutes,
    integrationRoutes,
    integrationUseRoutes,
    memoryRoutes,
    memoryEditorRoutes,
    downloadRoutes,
    fileBrowsingRoutes,
    fileChangeRoutes,
    tokenRoutes,
    workspaceRoutes,
    scheduleRoutes,
    recipeRoutes,
    browserRoutes,
    appRoutes,
  ].flatMap((routes) => routes(parts));
}
