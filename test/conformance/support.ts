import { test } from "vitest";
import type { Kind } from "../fakes/platform.ts";
import { openTeam, type TeamOptions } from "../support/team.ts";

/** A case that a platform cannot have is left out rather than skipped, since a skip fails under CI. */
export function when(applies: boolean) {
  return applies ? test : () => {};
}

/** A team whose owner has written once, since on some platforms a bot cannot write first. */
export async function openKind(kind: Kind, options: TeamOptions = {}) {
  const team = await openTeam(kind.start, { ...options, ...(kind.groups === "none" ? { group: null } : {}) });
  await team.ask({ from: team.owner, text: "!new" });
  return Object.assign(team, {
    /** The group, or the member's direct chat where there are no groups. */
    room: kind.groups === "none" ? team.platform.direct(team.member) : team.group,
    inRoom: kind.groups === "none" ? {} : { chat: team.group, mention: true },
    state: () => team.gateway.status().channels[0].state,
    /** What the owner was told, other than of gaps, which a restart may or may not be long enough to leave. */
    reports: () =>
      team
        .direct(team.owner)
        .slice(1)
        .filter((text) => !text.includes("was away from")),
  });
}
