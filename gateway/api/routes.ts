import { approvalRoutes } from "./approvals.ts";
import { auditRoutes } from "./audit.ts";
import { chatRoutes } from "./chats.ts";
import { peopleRoutes } from "./people.ts";
import type { ApiParts, Route } from "./route.ts";
import { ruleRoutes } from "./rules.ts";
import { runRoutes } from "./run.ts";
import { sessionRoutes } from "./sessions.ts";
import { skillRoutes } from "./skills.ts";
import { statusRoutes } from "./status.ts";

export function apiRoutes(parts: ApiParts): Route[] {
  return [
    runRoutes,
    sessionRoutes,
    statusRoutes,
    peopleRoutes,
    chatRoutes,
    approvalRoutes,
    ruleRoutes,
    auditRoutes,
    skillRoutes,
  ].flatMap((routes) => routes(parts));
}
