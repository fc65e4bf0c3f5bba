import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { SECOND_MS } from "../../core/clock.ts";
import { codeOf, messageOf } from "../../core/errors.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import type { Plan, Tool } from "../../core/tools/tool.ts";
import { type ContextProvider, listLine } from "../../core/turns/instructions.ts";
import type { CapabilityDeps } from "../capability.ts";
import { hostEnvironment, runProcess } from "../shell/process.ts";
import { type ActionSettings, type ActionValues, inputSchema } from "./params.ts";

export { actionInput, actionUsage } from "./params.ts";

export type ActionDeps = Pick<CapabilityDeps, "clock" | "path">;

/** Extra time for ending the processes, so that the action's own timeout, which includes its output, fires first. */
const OVERHEAD_MS = 10 * SECOND_MS;

export function actionTool(action: ActionSettings, deps: ActionDeps): Tool<ActionValues> {
  return {
    name: `action_${action.name}`,
    description: action.description,
    keywords: `${action.name} action 动作`,
    input: inputSchema(action),
    scope: `action.${action.name}`,
    readOnly: false,

    plan(input: ActionValues): Plan {
      const values = new Map(action.params.map(({ name }) => [name, String(input[name])]));
      const argv = action.run.map((argument, index) => (index === 0 ? argument : fill(argument, values)));
      return {
        need: actionNeed(action, input),
        detail: argv.map(quoted).join(" "),
        // An approval does not carry over to an action that was redefined. Hashed, as `env` may hold secrets.
        basis: createHash("sha256")
          .update(JSON.stringify([argv, action.cwd, action.env]))
          .digest("hex"),
        timeoutMs: action.timeoutSeconds * SECOND_MS + OVERHEAD_MS,
        run: (signal) => runAction(action, argv, deps, signal),
      };
    },
  };
}

/** Outsiders are not told of the actions, here as by `/run`. */
export function actionsContext(actions: () => readonly ActionSettings[], gate: Gate): ContextProvider {
  return {
    standing(chat) {
      const isOpen = gate.openToAllIn(chat);
      const names = (chat.external ? [] : actions())
        .filter(({ name }) => isOpen({ scope: `action.${name}`, resource: "" }))
        .map(({ name }) => name);
      return listLine("The owner's actions, which tool_search finds", names);
    },
  };
}

export function actionNeed({ name, params }: ActionSettings, input: ActionValues): PermissionRequest {
  return { scope: `action.${name}`, resource: params.map((param) => String(input[param.name])).join(" ") };
}

/** One pass, so braces in a value stay as they are. So do those that name no parameter. */
function fill(argument: string, values: ReadonlyMap<string, string>): string {
  return argument.replace(/\{([^{}]+)\}/g, (whole, name: string) => values.get(name) ?? whole);
}

/** Bare when it is plainly one word, and otherwise a JSON string, with invisible characters spelled out. */
function quoted(argument: string): string {
  if (/^[\w@%+=:,./-]+$/.test(argument)) return argument;
  return JSON.stringify(argument).replace(/(?! )[\p{C}\p{Z}]/gu, (character) => {
    return `\\u{${character.codePointAt(0)?.toString(16)}}`;
  });
}

async function runAction(
  action: ActionSettings,
  argv: readonly string[],
  { clock, path }: ActionDeps,
  signal: AbortSignal,
): Promise<string> {
  const { name, cwd, timeoutSeconds } = action;
  const launch = { argv, cwd, env: { ...hostEnvironment(path), ...action.env }, timeoutSeconds };
  const { output, failure } = await runProcess(launch, clock, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new Error(`The action ${name} could not start: ${whyNotStarted(action, error)}.`, { cause: error });
  });
  if (failure) throw new Error(`The action ${name} failed. ${failure}\n${output}`.trimEnd());
  return output || "Done.";
}

function whyNotStarted({ run: [program], cwd }: ActionSettings, error: unknown): string {
  if (codeOf(error) !== "ENOENT") return messageOf(error);
  // The system reports both alike.
  return cwd && !existsSync(cwd)
    ? `its folder ${cwd} does not exist`
    : `the program ${program} was not found`;
}
