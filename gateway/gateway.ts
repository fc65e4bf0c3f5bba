import { rmSync } from "node:fs";
import { LocalChannel } from "../channels/local/index.ts";
import { openNetwork } from "../channels/network.ts";
import { literal } from "../formatters/literal.ts";
import { Retention } from "../runtime/capabilities/retention/retention.ts";
import { type Clock, SECOND_MS, within } from "../runtime/core/clock.ts";
import { say } from "../runtime/core/language/phrase.ts";
import { ApprovalService } from "../runtime/core/permissions/approvals.ts";
import type { Tool } from "../runtime/core/tools/tool.ts";
import { Scheduler } from "../runtime/core/turns/scheduler.ts";
import type { Turn } from "../runtime/core/turns/turns.ts";
import { openRuntime, type Runtime } from "../runtime/runtime.ts";
import { LOCAL_OWNER } from "./address.ts";
import { listen } from "./api/http/listeners.ts";
import { ChatHerald } from "./approvals/herald.ts";
import { installTool } from "./apps/install-tool.ts";
import { settleRestored } from "./backup/aftermath.ts";
import { DamageWatch } from "./backup/damage-watch.ts";
import { ScheduledBackups } from "./backup/scheduled.ts";
import type { Basics } from "./basics.ts";
import { chatCommands } from "./commands/all.ts";
import type { Config } from "./config/config.ts";
import { type Environment, type Home, prepareHome, readToken, saveFile } from "./config/home.ts";
import { LiveConfig } from "./config/live.ts";
import { needsRestart } from "./config/server.ts";
import { Connections } from "./connections/connections.ts";
import { channelOf } from "./connections/link.ts";
import { Outages } from "./connections/outages.ts";
import { findDestination } from "./destinations.ts";
import { Egress } from "./egress/egress.ts";
import { Pacer } from "./egress/pacer.ts";
import { Previews } from "./egress/previews.ts";
import { TypingSigns } from "./egress/typing.ts";
import { Windows } from "./egress/windows.ts";
import { platformsOf } from "./history/platforms.ts";
import { Admission } from "./ingress/admission.ts";
import { Downloads } from "./ingress/downloads.ts";
import { GuestChecks } from "./ingress/guest-checks.ts";
import { Ingress } from "./ingress/ingress.ts";
import { Keeper } from "./ingress/keeper.ts";
import { Linking } from "./ingress/linking.ts";
import { Revisions } from "./ingress/revisions.ts";
import { Revocations } from "./ingress/revocations.ts";
import { fetchThread } from "./ingress/thread-context.ts";
import { reportUnclaimed } from "./ingress/unclaimed.ts";
import { ConnectCards } from "./integrations/cards.ts";
import { connectTool } from "./integrations/connect-tool.ts";
import { Connecting } from "./integrations/connecting.ts";
import { openLog } from "./log.ts";
import { Ballast, DiskWatch } from "./monitoring/disk.ts";
import { Health } from "./monitoring/health.ts";
import { WorkMetrics } from "./monitoring/metrics-work.ts";
import { Owners } from "./owners.ts";
import { recoverRecipes } from "./recipes/recovery.ts";
import { Secrets } from "./secrets.ts";
import { readStatus, type Status } from "./status.ts";
import { VERSION } from "./version.ts";

export interface GatewayOptions {
  readonly home: Home;
  readonly environment: Environment;
  readonly clock: Clock;
  writeLog(line: string): void;
  /** Beside the built-in ones. */
  readonly tools?: readonly Tool[];
}

export interface Gateway {
  readonly url: string;
  readonly tlsPort: number | undefined;
  readonly runtime: Runtime;
  readonly basics: Basics;
  readonly connections: Connections;
  status(): Status;
  stop(): Promise<void>;
}

/** Together under the ten seconds that service managers commonly allow. */
const TURN_GRACE_MS = 4 * SECOND_MS;
const SEND_GRACE_MS = 3 * SECOND_MS;
const CLOSE_GRACE_MS = 1.5 * SECOND_MS;

/** Joins the channels to the runtime, and starts both. */
export async function startGateway({
  home,
  environment,
  clock,
  writeLog,
  tools = [],
}: GatewayOptions): Promise<Gateway> {
  const ballast = new Ballast(home.root);
  ballast.release();
  prepareHome(home);
  const config = new LiveConfig(home, environment, clock);
  const token = readToken(home);
  const secrets = new Secrets();
  const log = openLog(secrets, writeLog);

  const path = environment.PATH ?? "/usr/local/bin:/usr/bin:/bin";
  const runtime = openRuntime({
    home: home.root,
    path,
    findDestination: (typed) => findDestination(typed, basics),
    platforms: platformsOf(config, (id) => connections.link(id)),
    messenger: {
      directChat: (account) => owners.directChat(account),
      warnOwners: (words) => owners.warn(words, "markdown"),
      literal,
    },
    takesFiles: (chat) => chat.account !== LOCAL_OWNER,
    showsVoice: (chat): boolean => connections.link(channelOf(chat))?.channel.files?.showsVoice === true,
    clock,
    settings: () => config.current,
    redact: secrets.redact,
    hide: (holder, values) => secrets.rotate(holder, values),
    version: VERSION,
    openFetch: async (proxy) => (await openNetwork(proxy)).fetch,
  });
  runtime.tools.register(...tools);
  const { records } = runtime;
  const owners = new Owners(records, config, clock, log);
  const basics: Basics = { records, config, owners, clock, log };
  await settleRestored(basics, runtime);
  const damage = new DamageWatch(basics, runtime);
  const backups = new ScheduledBackups(basics, damage.notice);

  const local = new LocalChannel();
  const connections = new Connections(basics, local);
  const pacer = new Pacer(clock);
  const previews = new Previews(basics, connections, pacer);
  const typing = new TypingSigns(basics, connections);
  const windows = new Windows(basics);
  const egress = new Egress({ basics, connections, pacer, windows }, previews);
  const outages = new Outages(basics, connections);
  const health = new Health(basics, connections, egress);
  const disk = new DiskWatch(basics, home.root, ballast);
  const metrics = new WorkMetrics(basics, connections, health);
  // The status quotes errors, and errors quote credentials.
  const status = (): Status =>
    JSON.parse(
      secrets.redact(JSON.stringify(readStatus(basics, connections, egress, runtime, backups, damage))),
    );

  const { waits } = runtime;
  const herald = new ChatHerald(basics, secrets.redact);
  const desk = new ApprovalService(records, runtime.gate, waits, herald, clock);
  waits.addKind(desk);
  waits.addKind(new ConnectCards(basics, runtime.integrations));
  const connecting = new Connecting(basics, runtime.integrations, waits);
  runtime.tools.register(connectTool(basics, runtime), installTool(basics, runtime));
  const revocations = new Revocations(
    basics,
    runtime.scheduling,
    waits,
    runtime.integrations,
    runtime.browsers,
    runtime.media.videos,
    runtime.workspaces,
  );
  const admission = new Admission(basics, revocations);
  const linking = new Linking(basics, runtime.workspaces, admission, revocations);
  const guestChecks = new GuestChecks(basics, connections, admission);
  const downloads = new Downloads(basics, connections, runtime.workspaces);
  const keeper = new Keeper(basics, downloads);
  const commands = chatCommands({ basics, runtime, desk, herald, admission, linking, connecting, status });
  const revisions = new Revisions(basics, runtime.workspaces);
  const ingress = new Ingress(basics, admission, commands, keeper, revisions, windows);

  async function gather(turn: Turn): Promise<void> {
    await guestChecks.before(turn);
    await fetchThread(turn, basics, connections, keeper);
    await downloads.settledFor(turn);
    await runtime.media.voiceNotes.settledFor(turn);
  }
  const scheduler = new Scheduler({ ...runtime, budgetNotifier: herald }, gather, owners.reportFault);
  const retention = new Retention(runtime, owners.reportFault);

  function follow(current: Config, previous: Config = current): Promise<void> {
    secrets.add([token, ...current.secrets]);
    log.level = current.logLevel;
    retention.follow(current.retention);
    backups.follow(current);
    runtime.memory.followSettings();
    connections.follow(current.channels, ingress.accept);
    return records.store.write(() => admission.followRoster(previous.roster));
  }

  await recoverRecipes({ basics, runtime, home, environment });

  const server = await listen(home.root, basics, async () => {
    const { openApp } = await import("./api/app.ts");
    const people = { admission, revocations, linking };
    const intake = { connections, local, ingress, commands, keeper };
    return openApp({
      ...people,
      ...intake,
      basics,
      runtime,
      connecting,
      home,
      environment,
      path,
      backups,
      desk,
      status,
      health,
      metrics,
      homeToken: token,
    });
  }).catch((error: unknown) => {
    records.store.close();
    throw error;
  });
  saveFile(home.url, `${server.url}\n`);

  owners.watchClock();
  linking.moveFolders();
  runtime.memory.start(owners.reportFault);
  runtime.media.start(owners.reportFault);
  egress.start();
  await Promise.all([scheduler.start(), follow(config.current)]);
  disk.start();
  await reportUnclaimed(basics).catch((error: unknown) =>
    owners.reportFault(error, "looking for unclaimed folders"),
  );
  downloads.fetchPending();
  waits.start(owners.reportFault);
  desk.start(owners.reportFault);
  runtime.scheduling.start(owners.reportFault);
  connecting.start();
  runtime.recall.index.start(owners.reportFault);
  damage.tellOfRepair();

  config.on("changed", (current, previous) => {
    follow(current, previous).catch((error: unknown) =>
      owners.reportFault(error, "applying the configuration"),
    );
    log.info("The configuration was reloaded.");
    if (needsRestart(current.server, previous.server)) {
      owners.warn(say`The new \`server\` address applies when Foyer is next started.`);
    }
  });
  config.on("rejected", (problem) =>
    owners.warn(say`The saved configuration has a problem, so the running one stays.\n${problem}`),
  );
  config.watch();

  async function stop(): Promise<void> {
    config.close();
    outages.close();
    disk.stop();
    guestChecks.close();
    waits.stop();
    desk.stop();
    await runtime.scheduling.stop();
    await within(clock, CLOSE_GRACE_MS, connections.close());
    await scheduler
      .stop(TURN_GRACE_MS)
      .catch((err: unknown) => log.error({ err }, "The stop could not be recorded."));
    typing.close();
    await Promise.all([
      egress.stop(SEND_GRACE_MS),
      within(clock, SEND_GRACE_MS, previews.close()),
      within(clock, SEND_GRACE_MS, runtime.browsers.stop()),
      downloads.close(),
      runtime.media.stop(SEND_GRACE_MS),
      retention.stop(),
      damage.stop(),
      within(clock, SEND_GRACE_MS, backups.stop()),
    ]);
    await Promise.all([server.close(), connecting.stop()]);
    await runtime.memory.stop();
    rmSync(home.url, { force: true });
    runtime.recall.index.stop();
    records.clockGuard.stop();
    owners.flushFaults();
    records.store.close();
  }

  let stopped: Promise<void> | undefined;
  return {
    url: server.url,
    tlsPort: server.tlsPort,
    runtime,
    basics,
    connections,
    status,
    stop: () => (stopped ??= stop()),
  };
}
