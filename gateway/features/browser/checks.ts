import { existsSync } from "node:fs";
import { join } from "node:path";
import { findChromium } from "../../../runtime/capabilities/browser/program.ts";
import { hostEnvironment, runProcess } from "../../../runtime/capabilities/shell/process.ts";
import { systemClock } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { shorten } from "../../../runtime/core/text.ts";
import { allows, type Check, type CheckContext, failed } from "../../operations/doctor/check.ts";

/** Only where it is named, allowed or has been used: most installations have no Chromium and need none. */
export function browserChecks({ home, config, environment: { PATH = "" }, signal }: CheckContext): Check[] {
  const { command } = config.browser;
  const isAllowed = allows(config, "browser.read") || allows(config, "browser.act");
  if (!command && !isAllowed && !existsSync(join(home.root, "browser"))) return [];
  return [
    {
      name: "browser",
      async run() {
        const program = findChromium(command, PATH);
        if (program instanceof Refusal) throw program;
        const launch = {
          argv: [program, "--version"],
          cwd: "/",
          env: hostEnvironment(PATH),
          timeoutSeconds: 30,
        };
        const { output, failure } = await runProcess(launch, systemClock, signal);
        if (!failure) return [];
        const cause = shorten(output.trim() || failure, 300);
        return [
          failed(`${program} does not start (${cause}). Repair it, or set browser.command in foyer.yaml.`),
        ];
      },
    },
  ];
}
