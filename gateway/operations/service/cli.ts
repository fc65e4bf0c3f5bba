import { homedir } from "node:os";
import type { Command } from "commander";
import { systemClock } from "../../../runtime/core/clock.ts";
import { show } from "../../cli/output.ts";
import type { CliContext } from "../../feature.ts";
import type { ServiceHost } from "./plan.ts";

export function addServiceCommands(program: Command, { configFile }: CliContext): void {
  const service = program.command("service").description("have systemd or launchd keep Foyer running");

  service
    .command("install")
    .description("write the service, and start or restart it")
    .option("--run-as <user>", "as root: write a system unit that runs as this ordinary user")
    .option("--print", "only print what would be written")
    .action(async ({ runAs, print }: { runAs?: string; print?: boolean }, command: Command) => {
      const { install, serviceFor } = await import("./service.ts");
      const planned = await serviceFor(thisHost(), runAs);
      const { file, text } = planned.manager;
      if (print) return show(command, { file, text }, () => text.trimEnd());
      show(
        command,
        await install(planned, (await configFile()).sections, systemClock),
        ({ url, logs, notes }) =>
          [`Foyer is running at ${url}, as the service in ${file}.`, `Its log: ${logs}`, ...notes].join("\n"),
      );
    });

  service
    .command("uninstall")
    .description("stop Foyer and remove the service, but none of its data")
    .action(async (_options, command: Command) => {
      const { uninstall } = await import("./service.ts");
      show(command, await uninstall(thisHost()), ({ file, removed }) =>
        removed ? `Foyer is stopped, and ${file} is removed. Its data stays.` : `There is no ${file}.`,
      );
    });
}

function thisHost(): ServiceHost {
  return {
    platform: process.platform,
    uid: process.getuid?.() ?? -1,
    homeFolder: homedir(),
    environment: process.env,
    // The script as it was called, so that the service follows a link that an upgrade moves.
    program: [process.execPath, ...process.argv.slice(1, 2)],
  };
}
