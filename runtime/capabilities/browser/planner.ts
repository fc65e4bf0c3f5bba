import { SECOND_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import { shorten } from "../../core/text.ts";
import type { Plan, Result, ToolContext } from "../../core/tools/tool.ts";
import type { Browser } from "./browser.ts";
import type { AudienceBrowser, Browsers } from "./browsers.ts";
import { untilHandedBack } from "./hand-back.ts";
import { say } from "./phrases.ts";
import { findChromium } from "./program.ts";
import { NO_PAGE, STEP_MS } from "./session.ts";
import { ACT, permitFor, readNeed } from "./sites.ts";
import type * as Steps from "./steps.ts";

type Work<Extra extends unknown[] = []> = (
  steps: typeof Steps,
  browser: Browser,
  signal: AbortSignal,
  ...extra: Extra
) => Promise<string | Result>;

interface Action {
  readonly ref: string;
  /** For the card. */
  readonly summary: string;
  readonly confirm?: boolean;
  /** The tool's own, where that is not `browser.act`. */
  readonly scope?: string;
}

/** Under the time that any plan is given. */
const LOCATE_MS = 25 * SECOND_MS;

const FREE = { resource: "", free: true };
const TAKEN_OVER =
  "A person has taken the browser over, for instance to sign in. Try again when they have handed it back.";

/** Says which sites a call needs, and holds the browser to those while it runs. */
export class Planner {
  private readonly audience: AudienceBrowser;

  constructor(
    private readonly browsers: Browsers,
    private readonly context: ToolContext,
    private readonly timeoutMs = STEP_MS,
  ) {
    this.audience = browsers.of(context.chat);
  }

  within(timeoutMs: number): Planner {
    return new Planner(this.browsers, this.context, timeoutMs);
  }

  /** Plans a navigation. Chromium is not started until the gate has allowed it. */
  visit(url: URL, work: Work): Plan {
    const { path, settings } = this.browsers.deps;
    const program = findChromium(settings().browser.command, path);
    if (program instanceof Refusal) return refusing(program.message);
    if (this.audience.takeover.holder) return this.unusable();
    return { need: readNeed(url.hostname), ...this.running([url.hostname], { opens: true }, work) };
  }

  /** Looking at the page that is open, and at its frames from `others`. */
  look(others: readonly string[], work: Work): Plan {
    const site = this.audience.session.browser?.site;
    if (!site || this.audience.takeover.holder) return this.unusable();
    return { need: readNeed(site), also: others.map(readNeed), ...this.running([site, ...others], {}, work) };
  }

  /** Acting on an element. The answer is the page, so that is read too. */
  async act({ ref, summary, confirm, scope = ACT }: Action, work: Work<[Steps.Target]>): Promise<Plan> {
    const { session, takeover } = this.audience;
    if (!session.browser?.site || takeover.holder) return this.unusable();
    const steps = await import("./steps.ts");
    const locate = (browser: Browser) => steps.locate(browser, this.context.turn.conversationId, ref);
    const use = { signal: new AbortController().signal, timeoutMs: LOCATE_MS };
    const { site, pageSite, address, label, basis } = await session.use(use, locate);

    const warning = say`This acts on the site as whoever is signed in to that chat's browser.`;
    const acting: PermissionRequest = { scope: ACT, resource: site, reads: true, warning };
    const [need, other] = scope === ACT ? [acting, readNeed(site)] : [readNeed(site), acting];
    return {
      need,
      also: site === pageSite ? [other] : [other, readNeed(pageSite)],
      // A query can hold what a person has typed.
      detail: `${summary}\nElement: ${label}\nPage: ${shorten(address.replace(/[?#].*/, ""), 300)}`,
      basis,
      ...this.running([site, pageSite], { confirm }, async (steps, browser, signal) => {
        const target = await locate(browser);
        if (target.basis !== basis)
          throw new Refusal("Not done: the page has just changed. Call browser_read.");
        return work(steps, browser, signal, target);
      }),
    };
  }

  /** Asks a person to take the browser over. */
  handOver(reason: string): Plan {
    const { turn, chat } = this.context;
    if (turn.work.kind !== "agent" || chat.unattended)
      return refusing("Nobody is there to take the browser over.");
    return {
      need: FREE,
      isOneWrite: true,
      run: async () => untilHandedBack(this.browsers.deps.clock.now(), () => true, reason),
    };
  }

  private unusable(): Plan {
    if (!this.audience.takeover.holder) return refusing(NO_PAGE);
    return { need: FREE, run: async () => this.whileHeld() };
  }

  /** Only an agent can be woken. */
  private whileHeld(): Result {
    if (this.context.turn.work.kind !== "agent") throw new Refusal(TAKEN_OVER);
    return untilHandedBack(this.browsers.deps.clock.now(), () => this.audience.takeover.holder !== undefined);
  }

  private running(
    sites: readonly string[],
    { opens, confirm }: { opens?: boolean; confirm?: boolean },
    work: Work,
  ): Pick<Plan, "run" | "timeoutMs"> {
    const { session, takeover } = this.audience;
    const { timeoutMs } = this;
    const { conversationId } = this.context.turn;
    const permit = permitFor(sites, (site) => this.context.verdict(readNeed(site)));
    return {
      // It may have to wait for another thread's step first.
      timeoutMs: timeoutMs + STEP_MS,
      run: (signal) =>
        session.use({ signal, opens, timeoutMs }, async (browser, signal) => {
          const steps = await import("./steps.ts");
          if (takeover.holder) return this.whileHeld();
          browser.begin({ permit, conversationId, dialogs: confirm ? "accept" : undefined });
          try {
            return await work(steps, browser, signal);
          } finally {
            // The approval covers this click, and no dialog that the page opens later.
            if (browser.policy.dialogs === "accept") browser.policy = { permit };
          }
        }),
    };
  }
}

/** Nobody is asked about a call that cannot work, and one who is denied the browser learns nothing of its state. */
function refusing(reason: string): Plan {
  return { need: FREE, run: () => Promise.reject(new Refusal(reason)) };
}
