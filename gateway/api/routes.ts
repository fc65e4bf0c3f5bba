import { appRoutes } from "./apps/routes.ts";
import { browserRoutes } from "./browser/routes.ts";
import { capabilityRoutes } from "./capabilities.ts";
import { eventRoutes } from "./conversations/events.ts";
import { runRoutes } from "./conversations/run.ts";
import { sessionRoutes } from "./conversations/sessions.ts";
import { timelineRoutes } from "./conversations/timeline.ts";
import { fileBrowsingRoutes } from "./files/browsing.ts";
import { fileChangeRoutes } from "./files/changes.ts";
import { downloadRoutes } from "./files/download.ts";
import type { ApiParts, Route } from "./http/route.ts";
import { integrationRoutes } from "./integrations/routes.ts";
import { integrationUseRoutes } from "./integrations/use.ts";
import { memoryEditorRoutes } from "./memory/editor.ts";
import { memoryRoutes } from "./memory/routes.ts";
import { approvalRoutes } from "./permissions/approvals.ts";
import { auditRoutes } from "./permissions/audit.ts";
import { ruleRoutes } from "./permissions/rules.ts";
import { usageRoutes } from "./permissions/usage.ts";
import { recipeRoutes } from "./recipes/routes.ts";
import { scheduleRoutes } from "./schedules/routes.ts";
import { setupRoutes } from "./setup/routes.ts";
import { skillRoutes } from "./skills/routes.ts";
import { statusRoutes } from "./status.ts";
import { chatRoutes } from "./team/chats.ts";
import { deviceRoutes } from "./team/devices.ts";
import { folderRoutes } from "./team/folders.ts";
import { historyRoutes } from "./team/history.ts";
import { peopleRoutes } from "./team/people.ts";
import { privacyRoutes } from "./team/privacy.ts";
import { tokenRoutes } from "./team/tokens.ts";
import { workspaceRoutes } from "./team/workspaces.ts";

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
    folderRoutes,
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
