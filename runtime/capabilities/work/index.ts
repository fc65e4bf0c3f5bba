import { z } from "zod";
import { shorten } from "../../core/text.ts";
import type { Scopes, Tool } from "../../core/tools/tool.ts";
import { PLAN_STATES } from "../../core/turns/progress.ts";
import { HELPER } from "../../core/turns/turns.ts";
import type { Capability, CapabilityDeps } from "../capability.ts";
import { Helpers } from "./helpers.ts";
import { say } from "./phrases.ts";
import { freePlan, Waiting } from "./waiting.ts";

const MAX_PLAN_STEPS = 20;
const MAX_TITLE_LENGTH = 80;

export const scopes: Scopes = {
  "work.plan": () => say`planning`,
  "work.wait": () => say`waiting`,
  "work.delegate": () => say`briefing helpers`,
};

const planInput = z.object({
  steps: z
    .array(z.object({ title: z.string().trim().min(1), state: z.enum(PLAN_STATES) }))
    .max(MAX_PLAN_STEPS),
});

function planSet({ repos }: CapabilityDeps): Tool<z.infer<typeof planInput>> {
  return {
    name: "plan_set",
    description: "Show people your checklist for a long task. Update it beside your other calls.",
    input: planInput,
    scope: "work.plan",
    readOnly: true,
    everyday: true,
    plan: ({ steps }, { turn }) =>
      freePlan(turn, async () => {
        const plan = steps.map(({ title, state }) => ({
          title: shorten(title.replace(/\s+/g, " "), MAX_TITLE_LENGTH),
          state,
        }));
        await repos.store.write(() => repos.progress.setPlan(turn.originId, plan));
        return "Shown.";
      }),
  };
}

/** What a long task needs: a checklist, waiting, and helpers. */
export function open(deps: CapabilityDeps): Capability {
  const [waiting, helpers] = [new Waiting(deps), new Helpers(deps)];
  deps.waits.addKind(waiting);
  deps.waits.addKind(helpers);
  deps.repos.turns.addHandler(HELPER, helpers.handler);
  return {
    tools: [planSet(deps), waiting.waitTool(), waiting.cancelTool(), helpers.tool()],
    context: { recall: async (turn) => waiting.openIn(turn) },
  };
}
