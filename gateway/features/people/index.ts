import type { Feature } from "../../feature.ts";

export const people: Feature = {
  cli: async (program) => (await import("./cli.ts")).addPeopleCommands(program),
  open: async (deps) => (await import("./service.ts")).openPeople(deps),
};
