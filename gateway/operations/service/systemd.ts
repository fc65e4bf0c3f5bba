import { rmSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../runtime/core/errors.ts";
import { run, type ServiceHost, writeDefinition } from "./host.ts";
import type { Manager, ServicePlan } from "./plan.ts";
import { unitFor } from "./unit.ts";

const UNIT = "foyer.service";

/** Root's manager gets a system unit that runs as `user`. Anyone else's gets a user unit. */
export function systemd(
  plan: ServicePlan,
  { uid, homeFolder, environment }: ServiceHost,
  user?: string,
): Manager {
  const isSystem = uid === 0;
  const scope = isSystem ? [] : ["--user"];
  const userFolder = join(environment.XDG_CONFIG_HOME || join(homeFolder, ".config"), "systemd/user");
  const file = join(isSystem ? "/etc/systemd/system" : userFolder, UNIT);
  const text = unitFor(plan, user);
  // `sudo -i` and `su` leave it unset, and systemctl then cannot find the user's manager.
  const env = { XDG_RUNTIME_DIR: `/run/user/${uid}`, ...environment };

  async function systemctl(...args: string[]): Promise<void> {
    const { failure } = await run(["systemctl", ...scope, ...args], env);
    if (!failure) return;
    const linger = isSystem
      ? ""
      : `If you came by su or sudo, run \`sudo loginctl enable-linger ${uid}\` first. `;
    throw new Refusal(
      `\`systemctl ${[...scope, ...args].join(" ")}\` failed (${failure}). ${linger}` +
        "Where there is no systemd, have your own supervisor run `foyer start`.",
    );
  }

  /** Without lingering, a user's services run only while that user is logged in. */
  async function linger(): Promise<string[]> {
    const lingers = await run(["loginctl", "show-user", String(uid), "--property=Linger", "--value"], env);
    if (lingers.output === "yes") return [];
    const { failure } = await run(["loginctl", "--no-ask-password", "enable-linger"], env);
    return [
      failure
        ? `Foyer stops when you log out, and does not start at boot, until you run: sudo loginctl enable-linger ${uid}`
        : "Lingering is now on for your user, so Foyer starts at boot and outlasts your login.",
    ];
  }

  return {
    file,
    text,
    logs: ["journalctl", ...scope, "-u foyer"].join(" "),
    async install() {
      // Nothing is written where no manager would read it.
      await systemctl("show-environment");
      writeDefinition(file, text);
      await systemctl("daemon-reload");
      await systemctl("enable", UNIT);
      await systemctl("restart", UNIT);
      return isSystem ? [] : linger();
    },
    async uninstall() {
      await systemctl("disable", "--now", UNIT);
      rmSync(file);
      await systemctl("daemon-reload");
    },
  };
}
