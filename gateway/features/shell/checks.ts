import { whyUnsandboxed } from "../../../runtime/capabilities/documents/worker/launch.ts";
import { sandboxProblem } from "../../../runtime/capabilities/shell/probe.ts";
import { shorten } from "../../../runtime/core/text.ts";
import { allows, type Check, type CheckContext, failed, warning } from "../../operations/doctor/check.ts";

export function sandboxChecks({ home, config, environment }: CheckContext): Check[] {
  if (!config.shell.sandbox) return [];
  const level = allows(config, "shell.run") ? failed : warning;
  return [
    {
      name: "sandbox",
      async run() {
        const path = environment.PATH ?? "";
        const problem = await sandboxProblem(path);
        if (problem)
          return [level(`${problem} Without the sandbox, documents and images are read outside it.`)];
        const cause = await whyUnsandboxed({ path, home: home.root });
        if (!cause) return [];
        return [
          warning(
            `Documents and images are read outside the sandbox, because this Node does not start in it (${shorten(cause, 300)}). Run Foyer with a Node from nodejs.org or from the system's packages.`,
          ),
        ];
      },
    },
  ];
}
