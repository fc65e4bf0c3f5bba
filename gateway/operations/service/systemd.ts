import { rmSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { Manager, ServicePlan } from "./plan.ts";
import { run, type ServiceHost, writeDefinition } from "./plan.ts";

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

/** `OOMPolicy` has the kernel end the command that took the memory, and leave Foyer running. */
const LIMITS = `# These bound Foyer and all that it starts, so that a runaway command cannot take the machine down.
MemoryMax=50%
MemorySwapMax=256M
TasksMax=2048
OOMPolicy=continue
`;

const HARDENING = `# The shell's sandbox and Chromium's make namespaces, mount a new /proc and speak netlink. So do not add
# RestrictNamespaces, ProtectKernelTunables, ProtectKernelLogs, ProtectHostname or ProcSubset.
NoNewPrivileges=yes
LockPersonality=yes
RestrictRealtime=yes
RestrictAddressFamilies=AF_UNIX AF_INET AF_INET6 AF_NETLINK
SystemCallArchitectures=native
SystemCallFilter=~@clock @cpu-emulation @module @obsolete @raw-io @reboot @swap
SystemCallErrorNumber=EPERM
`;

/** A user's own manager cannot apply these. Not `strict`, since any folder can be attached while Foyer runs. */
const SYSTEM_HARDENING = `CapabilityBoundingSet=
ProtectSystem=full
ProtectControlGroups=yes
ProtectKernelModules=yes
PrivateDevices=yes
`;

/** A user unit, or with `user` a system unit that runs as them. */
export function unitFor({ argv, variables }: ServicePlan, user?: string): string {
  const [program = "", ...args] = argv;
  const command = [program, ...args.map((word) => word.replaceAll("$", "$$$$"))].map(quoted).join(" ");
  const assignments = Object.entries(variables).map(
    ([name, value]) => `Environment=${quoted(`${name}=${value}`)}`,
  );
  const asUser = `User=${user}\n${SYSTEM_HARDENING}ReadWritePaths=${quoted(`-${variables.FOYER_HOME}`)}\n`;

  return `# \`foyer service install\` replaces this file. Keep changes in a drop-in: systemctl ${user ? "" : "--user "}edit foyer
[Unit]
Description=Foyer
${user ? "Wants=network-online.target\nAfter=network-online.target\n" : ""}StartLimitIntervalSec=0

[Service]
ExecStart=${command}
${assignments.join("\n")}
SyslogIdentifier=foyer
Restart=always
RestartSec=5
KillMode=mixed
TimeoutStopSec=20

${LIMITS}
${HARDENING}${user ? asUser : ""}
[Install]
WantedBy=${user ? "multi-user" : "default"}.target
`;
}

/** systemd reads `%` as a specifier even inside quotes. */
function quoted(word: string): string {
  return `"${word.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
}
