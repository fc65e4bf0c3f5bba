import { existsSync } from "node:fs";
import { join } from "node:path";
import { FoyerClient } from "../../../desktop-lite/client/client.ts";
import { sleep } from "../../../runtime/core/async.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../../runtime/core/clock.ts";
import { messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { ConfigFile, type ConfigSection } from "../../config/config.ts";
import { findHome, type Home, readFile, readToken } from "../../config/home.ts";
import { launchd } from "./launchd.ts";
import { type Manager, planFor, run, type ServiceHost } from "./plan.ts";
import { systemd } from "./systemd.ts";

/** An upgrade may have a large database to copy and migrate first. */
const START_MS = 2 * MINUTE_MS;
const USUAL_START_MS = 10 * SECOND_MS;
const POLL_MS = 200;

export interface Service {
  readonly home: Home;
  readonly manager: Manager;
}

export interface Installed {
  readonly file: string;
  readonly url: string;
  readonly logs: string;
  readonly notes: readonly string[];
}

/** The service as this user would install it. Root has to name the ordinary user that it runs as. */
export async function serviceFor(host: ServiceHost, user?: string): Promise<Service> {
  if (host.uid === 0 && host.platform === "linux" && user === undefined) {
    throw new Refusal(
      "Foyer should not run as root. Name an ordinary user with --run-as NAME (`useradd --create-home foyer` makes one).",
    );
  }
  if (user === undefined) return serviceIn(host.homeFolder, host);
  if (host.uid !== 0 || host.platform !== "linux")
    throw new Refusal(
      "--run-as makes a system unit, which takes Linux and root. Without it, Foyer runs as you.",
    );
  return serviceIn(await homeFolderOf(user, host), host, user);
}

export async function install(
  { home, manager }: Service,
  sections: readonly ConfigSection[],
  clock: Clock,
): Promise<Installed> {
  const askedAt = clock.now();
  const notes = await manager.install();
  for (;;) {
    const waitedMs = clock.now() - askedAt;
    const url = await urlIfStartedSince(askedAt, home);
    if (url) return { file: manager.file, url, logs: manager.logs, notes };
    const problem = waitedMs > USUAL_START_MS && configurationProblem(home, sections);
    if (problem) throw new Refusal(`The service is installed, and starts once this is mended:\n${problem}`);
    if (waitedMs > START_MS) break;
    await sleep(clock, POLL_MS, new AbortController().signal);
  }
  throw new Refusal(
    `The service is installed, but Foyer has not come up in two minutes. Stop any \`foyer start\` of your own, and see why with: ${manager.logs}`,
  );
}

/** Stops Foyer and removes the service. Its home stays. */
export async function uninstall(host: ServiceHost): Promise<{ file: string; removed: boolean }> {
  const { manager } = serviceIn(host.homeFolder, host);
  const removed = existsSync(manager.file);
  if (removed) await manager.uninstall();
  return { file: manager.file, removed };
}

function serviceIn(homeFolder: string, host: ServiceHost, user?: string): Service {
  const { platform, uid, environment, program } = host;
  const home = findHome({ FOYER_HOME: environment.FOYER_HOME?.trim() || join(homeFolder, ".foyer") });
  const plan = planFor(program, home.root, environment.PATH);
  if (platform === "linux") return { home, manager: systemd(plan, host, user) };
  if (platform === "darwin" && uid !== 0) return { home, manager: launchd(plan, host) };
  throw new Refusal(
    "A service takes Linux with systemd, or macOS without sudo. Elsewhere, have your own supervisor run `foyer start`.",
  );
}

/** Refuses a user who could not be the service's. */
async function homeFolderOf(user: string, { environment, program }: ServiceHost): Promise<string> {
  const entry = /^\w[\w.-]*$/.test(user) ? (await run(["getent", "passwd", user], environment)).output : "";
  const [, , uid, gid, , folder] = entry.split(":");
  if (!folder) throw new Refusal(`There is no user "${user}". \`useradd --create-home NAME\` makes one.`);
  if (uid === "0") throw new Refusal("Foyer should not run as root. Name an ordinary user.");

  const as = { uid: Number(uid), gid: Number(gid) };
  const { failure } = await run([...program, "--version"], {}, as).catch((error) => ({
    failure: messageOf(error),
  }));
  if (failure)
    throw new Refusal(
      `${user} cannot run ${program.join(" ")}. Install Node and Foyer outside root's own folder.`,
    );
  return folder;
}

/** A Foyer that was started by hand answers too, and keeps the service from starting. */
async function urlIfStartedSince(at: number, home: Home): Promise<string | undefined> {
  const url = readFile(home.url).trim();
  const status = await new FoyerClient({ url, token: readToken(home) })
    .call("getStatus", {}, AbortSignal.timeout(5 * SECOND_MS))
    .catch(() => undefined);
  return status && Date.parse(status.started_at) >= at ? url : undefined;
}

/** As the service reads it, without this terminal's variables. */
function configurationProblem(home: Home, sections: readonly ConfigSection[]): string | undefined {
  try {
    new ConfigFile(home, {}, sections).load();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
