import { existsSync } from "node:fs";
import type { TestContext } from "vitest";
import { sandboxProblem } from "../../runtime/capabilities/shell/probe.ts";

let probed: Promise<string | undefined> | undefined;

/** Skips the test where bubblewrap does not work. In CI it fails instead. */
export async function needsSandbox(context: TestContext): Promise<void> {
  probed ??= sandboxProblem(process.env.PATH ?? "");
  const problem = await probed;
  if (problem) cannotRun(context, `This test needs a working bubblewrap. ${problem}`);
}

/** The same for a program, such as git, which has to lie where the sandbox sees it. Returns its path. */
export function needsProgram(context: TestContext, name: string): string {
  const path = ["/usr/local/bin", "/usr/bin", "/bin"].map((folder) => `${folder}/${name}`).find(existsSync);
  return path ?? cannotRun(context, `This test needs ${name}.`);
}

export function cannotRun(context: TestContext, reason: string): never {
  if (process.env.CI) throw new Error(reason);
  return context.skip(reason);
}
