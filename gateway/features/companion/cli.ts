import { spawn } from "node:child_process";
import type { Command } from "commander";
import { call } from "../../cli/gateway-client.ts";
import { commandLine, forwardHint, show, signInLink, table, timeOf, wantsJson } from "../../cli/output.ts";
import { findHome, readFile } from "../../config/home.ts";

export function addDeviceCommands(program: Command): void {
  program
    .command("open")
    .description("sign in to the companion, with a link that works once")
    .option("--no-browser", "only print the link")
    .action(async ({ browser }: { browser: boolean }, command: Command) => {
      const { code, expires_at, public_url } = await call("inviteDevice", {});
      const local = readFile(findHome(process.env).url).trim();
      const url = signInLink(public_url ?? local, code);
      show(command, { url, code, expires_at }, () =>
        [
          url,
          `Open that link, or enter the code ${code} in the desktop app. It works once, for ten minutes.`,
          ...(public_url || !process.env.SSH_CONNECTION ? [] : [forwardHint(local)]),
        ].join("\n"),
      );
      if (browser && process.stdout.isTTY && !wantsJson(command)) openInBrowser(url);
    });

  const devices = program
    .command("devices")
    .description("list and sign out those signed in to the companion");
  devices
    .command("list", { isDefault: true })
    .description("list them")
    .action(async (_options, command: Command) =>
      show(command, await call("listDevices", {}), (all) =>
        all.length === 0
          ? `Nobody is signed in. \`${commandLine("open")}\` gives a link.`
          : table([
              ["ID", "DEVICE", "PERSON", "LAST USED"],
              ...all.map(({ id, label, person, last_used_at }) => [
                String(id),
                label,
                person.address,
                timeOf(last_used_at),
              ]),
            ]),
      ),
    );
  devices
    .command("revoke <id>")
    .description("sign one out")
    .action(async (id: string, _options, command: Command) =>
      show(command, await call("revokeDevice", { id: Number(id) }), () => "Signed out."),
    );
}

/** The link is printed anyway, so a failure to open a browser is ignored. */
function openInBrowser(url: string): void {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  const opener = process.platform === "darwin" ? "open" : (DISPLAY ?? WAYLAND_DISPLAY) && "xdg-open";
  if (!opener || SSH_CONNECTION) return;
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
