import type { ServicePlan } from "./plan.ts";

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
