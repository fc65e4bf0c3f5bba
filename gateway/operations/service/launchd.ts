import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { Manager, ServicePlan } from "./plan.ts";
import { run, type ServiceHost, writeDefinition } from "./plan.ts";

const LABEL = "foyer-gateway";
const STOP_SECONDS = 20;

/** A launch agent, which runs while its user is logged in. */
export function launchd(plan: ServicePlan, { uid, homeFolder, environment }: ServiceHost): Manager {
  const file = join(homeFolder, "Library/LaunchAgents", `${LABEL}.plist`);
  const log = join(homeFolder, "Library/Logs/foyer.log");
  const text = plistFor(plan, log);
  const domain = `gui/${uid}`;
  const launchctl = (...args: string[]) => run(["launchctl", ...args], environment);

  /** `bootout` fails where nothing is loaded, and otherwise can return before Foyer has ended. */
  async function unload(): Promise<void> {
    await launchctl("bootout", `${domain}/${LABEL}`);
    for (let waited = 0; waited < STOP_SECONDS; waited++) {
      if ((await launchctl("print", `${domain}/${LABEL}`)).failure) return;
      await sleep(SECOND_MS);
    }
  }

  return {
    file,
    text,
    logs: "tail ~/Library/Logs/foyer.log",
    async install() {
      mkdirSync(dirname(log), { recursive: true });
      await unload();
      writeDefinition(file, text);
      const { failure } = await launchctl("bootstrap", domain, file);
      if (failure)
        throw new Refusal(
          `launchd did not take ${file} (${failure}). Log in at the Mac's own screen, and try again.`,
        );
      return ["Foyer runs while you are logged in. For it to start at boot, turn on automatic login."];
    },
    async uninstall() {
      await unload();
      rmSync(file);
    },
  };
}

function plistFor({ argv, variables }: ServicePlan, log: string): string {
  const assignments = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(string).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${assignments.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ExitTimeOut</key><integer>${STOP_SECONDS}</integer>
  <key>StandardOutPath</key>${string(log)}
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}

function string(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (symbol) => `&#${symbol.charCodeAt(0)};`)}</string>`;
}
