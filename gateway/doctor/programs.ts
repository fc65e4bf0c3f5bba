/** The programs that Foyer starts. */
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findChromium } from "../../runtime/capabilities/browser/program.ts";
import { whyUnsandboxed } from "../../runtime/capabilities/documents/worker/launch.ts";
import { sandboxProblem } from "../../runtime/capabilities/shell/probe.ts";
import { hostEnvironment, runProcess } from "../../runtime/capabilities/shell/process.ts";
import { DRIVERS } from "../../runtime/core/agents/cli/drivers.ts";
import { Installation } from "../../runtime/core/agents/cli/installation.ts";
import type { CliSettings } from "../../runtime/core/agents/settings.ts";
import { systemClock } from "../../runtime/core/clock.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import { matches } from "../../runtime/core/permissions/patterns.ts";
import { shorten } from "../../runtime/core/text.ts";
import type { Config } from "../config/config.ts";
import { VERSION } from "../version.ts";
import { type Check, failed, type Patient, warning } from "./check.ts";

export function agentChecks(patient: Patient): Check[] {
  return patient.config.clis.map((settings) => agentCheck(settings, patient));
}

function agentCheck(settings: CliSettings, { home, environment, signal }: Patient): Check {
  let scratch: string | undefined;
  let installation: Installation | undefined;
  return {
    name: `agent ${settings.name}`,
    async run() {
      const driver = await DRIVERS[settings.name]();
      signal.throwIfAborted();
      // A CLI makes folders where it runs, so it is let into the real home only for a sign-in that may lie there.
      const maybeSignedIn = settings.model.isSignIn && existsSync(join(home.root, "agents", settings.name));
      scratch = maybeSignedIn ? undefined : mkdtempSync(join(tmpdir(), "foyer-doctor-"));
      const parts = {
        home: scratch ?? home.root,
        path: environment.PATH ?? "",
        version: VERSION,
        clock: systemClock,
      };
      installation = new Installation(settings, driver, parts);
      await installation.check(settings.model);
      return [];
    },
    async close() {
      await installation?.close();
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    },
  };
}

export function sandboxChecks({ home, config, environment }: Patient): Check[] {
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

/** Only where it is named, allowed or has been used: most installations have no Chromium and need none. */
export function browserChecks({ home, config, environment: { PATH = "" }, signal }: Patient): Check[] {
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

function allows({ rules }: Config, scope: string): boolean {
  return rules.some((rule) => rule.effect === "allow" && matches(rule.scope, scope));
}
