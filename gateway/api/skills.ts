import type { ApiParts, Route } from "./route.ts";

// PLACEHOLDER
export function skillRoutes(_parts: ApiParts): Route[] {
  return [];
}
