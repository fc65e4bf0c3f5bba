import type { Command } from "commander";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { show } from "../../cli/output.ts";
import type { CliContext } from "../../feature.ts";
import { type Finding, failed, type Report, warning } from "./check.ts";

/** Enough for a slow model or a busy machine. The doctor ends as soon as its checks do. */
const DEFAULT_SECONDS = 50;
const MAX_SECONDS = 86_400;

const HEADINGS = { failed: "FAILED", warning: "warning", unchecked: "not checked" };

export function addDoctorCommand(program: Command, { configFile, features }: CliContext): void {
  program
    .command("doctor")
    .description("check the installation, and give a remedy for each problem")
    .option("--timeout <seconds>", `how long the checks may take (default: ${DEFAULT_SECONDS})`)
    .option(
      "--channel <id>",
      "instead, send an owner one message of each kind there, and report what was refused",
    )
    .action(async ({ timeout, channel }: { timeout?: string; channel?: string }, command: Command) => {
      if (channel !== undefined) return tryChannel(channel, command);
      const seconds = Number(timeout ?? DEFAULT_SECONDS);
      if (!(seconds > 0 && seconds <= MAX_SECONDS))
        command.error("--timeout takes seconds, such as 60, and at most a day's.");

      const { examine } = await import("./doctor.ts");
      const report = await examine(
        await configFile(),
        features,
        AbortSignal.timeout(Math.ceil(seconds * SECOND_MS)),
      );
      show(command, report, describe);
      // A check that ran out of time may still hold a socket.
      process.stdout.write("", () => process.exit(report.ok ? 0 : 1));
    });
}

async function tryChannel(id: string, command: Command): Promise<void> {
  const { call } = await import("../../cli/gateway-client.ts");
  const trial = await call("tryChannel", { id });
  const checks = [
    ...trial.outcomes.map(({ kind, problem }) => ({
      name: kind,
      findings: problem === null ? [] : [failed(problem)],
    })),
    ...trial.warnings.map((text) => ({ name: `channel ${id}`, findings: [warning(text)] })),
  ];
  const ok = trial.outcomes.every(({ problem }) => problem === null);
  const look = `A platform can take a message and still draw it badly, so look at the direct chat of ${trial.owner}.`;
  show(command, { ok, checks }, (report) => `${describe(report)}\n\n${look}`);
  process.exitCode = ok ? 0 : 1;
}

function describe({ checks }: Report): string {
  const entry = (name: string, { level, text }: Finding): string =>
    `${name}: ${HEADINGS[level]}\n${text.replace(/^/gm, "  ")}`;
  const passed = checks.filter(({ findings }) => findings.length === 0).map(({ name }) => name);
  return [
    ...checks.flatMap(({ name, findings }) => findings.map((finding) => entry(name, finding))),
    ...(passed.length > 0 ? [`Fine: ${passed.join(", ")}.`] : []),
  ].join("\n\n");
}
