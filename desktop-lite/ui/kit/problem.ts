import { t } from "../language/t.ts";

/** What to tell someone of a failure. */
export function problemOf(error: unknown): string {
  // This is how fetch tells of a connection that failed.
  if (error instanceof TypeError && /fetch|network|load failed/i.test(error.message))
    return t`Foyer cannot be reached. Check the connection, and try again.`;
  return error instanceof Error ? error.message : String(error);
}
