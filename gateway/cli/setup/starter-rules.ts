/** What spares owners the most cards at the least risk. They are written into `foyer.yaml`, where they can be seen. */
export const STARTER_RULES = [
  { label: "Search the web", rule: { allow: "web.search", who: "member" } },
  {
    label: "Edit files in a chat's own folder",
    rule: { allow: "files.write", resource: "./*", who: "member" },
  },
  {
    label: "Set reminders for themselves",
    rule: { allow: "schedules.write", resource: "reminder", who: "member" },
  },
  { label: "Run commands in the sandbox, offline", rule: { allow: "shell.run", who: "member" } },
] as const;

export type StarterRule = (typeof STARTER_RULES)[number];
