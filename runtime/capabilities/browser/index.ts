import { within } from "../../core/async.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import { Browsers } from "./browsers.ts";
import type { BrowserSettings } from "./settings.ts";
import { browserTools } from "./tools.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly browser: BrowserSettings;
  }
}

export const scopes = ["browser.read", "browser.act"];

export function open(deps: CapabilityDeps): CapabilityWith<Browsers> {
  const { repos, workspaces, clock } = deps;
  const browsers = new Browsers(deps.home, repos.people, deps);
  return {
    service: browsers,
    tools: browserTools(browsers, workspaces),
    stop: (graceMs) => within(clock, graceMs, browsers.stop()),
    revoke: (who) =>
      repos.store.afterCommit(() => {
        const removed =
          "personId" in who ? browsers.forgetPerson(who.personId) : browsers.forgetGroup(who.groupId);
        removed.catch((error: unknown) => deps.reportFault(error, "removing a browser's profile"));
      }),
    data: () => ({ afterErase: (personId) => browsers.forgetPerson(personId) }),
  };
}
