import { within } from "../../core/async.ts";
import type { Scopes } from "../../core/tools/tool.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import { Browsers } from "./browsers.ts";
import { HandBack } from "./hand-back.ts";
import { say } from "./phrases.ts";
import type { BrowserSettings } from "./settings.ts";
import { browserTools } from "./tools.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly browser: BrowserSettings;
  }
}

export const scopes: Scopes = {
  "browser.read": (request) =>
    request?.resource ? say`browsing ${request.resource}` : say`using the browser`,
  "browser.act": (request) =>
    request?.resource ? say`clicking and typing on ${request.resource}` : say`using the browser`,
};

export function open(deps: CapabilityDeps): CapabilityWith<Browsers> {
  const { repos, workspaces, clock } = deps;
  const browsers: Browsers = new Browsers(deps.home, repos.people, deps, (takeover) =>
    handBack.release(takeover),
  );
  const handBack = new HandBack(browsers, deps);
  deps.waits.addKind(handBack);
  return {
    service: browsers,
    tools: browserTools(browsers, workspaces),
    start: () => handBack.release(),
    stop(graceMs) {
      handBack.isStopping = true;
      return within(clock, graceMs, browsers.stop());
    },
    revoke: (who) =>
      repos.store.afterCommit(() => {
        const removed =
          "personId" in who ? browsers.forgetPerson(who.personId) : browsers.forgetGroup(who.groupId);
        removed.catch((error: unknown) => deps.reportFault(error, "removing a browser's profile"));
      }),
    data: () => ({ afterErase: (personId) => browsers.forgetPerson(personId) }),
  };
}
