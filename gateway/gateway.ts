import { rmSync } from "node:fs";
import { LocalChannel } from "../channels/local/index.ts";
import { openFetch, openSend } from "../channels/network.ts";
import { literal } from "../formatters/literal.ts";
import { within } from "../runtime/core/async.ts";
import { type Clock, SECOND_MS } from "../runtime/core/clock.ts";
import { VERSION } from "../runtime/core/package.ts";
import { ApprovalService } from "../runtime/core/permissions/approvals.ts";
import type { Tool } from "../runtime/core/tools/tool.ts";
import { Scheduler } from "../runtime/core/turns/scheduler.ts";
import type { Turn } from "../runtime/core/turns/turns.ts";
import { openRuntime, type Runtime } from "../runtime/runtime.ts";
import { LOCAL_OWNER } from "./address.ts";
import type { Config } from "./config/config.ts";
import { type Environment, type Home, prepareHome, readToken, saveFile } from "./config/home.ts";
import { LiveConfig } from "./config/live.ts";
import { needsRestart } from "./config/server.ts";
import { Connections } from "./connections/connections.ts";
import { channelOf } from "./connections/open-channel.ts";
import { Outages } from "./connections/outages.ts";
import { platformsOf } from "./connections/platforms.ts";
import type { GatewayContext } from "./context.ts";
import { findDestination } from "./destinations.ts";
import { BudgetNotices } from "./egress/budget-notices.ts";
import { Egress } from "./egress/egress.ts";
import { ChatNotifier } from "./egress/notifier.ts";
import { Pacer } from "./egress/pacer.ts";
import { Previews } from "./egress/previews.ts";
import { SendWindowTracker } from "./egress/send-windows.ts";
import { TypingSigns } from "./egress/typing.ts";
import type { FeatureDeps, OpenFeature } from "./feature.ts";
import { configFileOf, FEATURES } from "./features/index.ts";
import { listen } from "./http/listeners.ts";
import { Admission } from "./ingress/admission.ts";
import { Commands } from "./ingress/commands.ts";
import { Downloads } from "./ingress/downloads.ts";
import { GuestChecks } from "./ingress/guest-checks.ts";
import { Ingress } from "./ingress/ingress.ts";
import { MessageRecorder } from "./ingress/recorder.ts";
import { Revisions } from "./ingress/revisions.ts";
import { Revocations } from "./ingress/revocations.ts";
import { fetchThread } from "./ingress/thread-context.ts";
import { reportUnclaimed } from "./ingress/unclaimed.ts";
import { chatName } from "./labels.ts";
import { withoutCompiling } from "./loading.ts";
import { openLog } from "./log.ts";
import { openBackups } from "./operations/backup/service.ts";
import { Ballast } from "./operations/monitoring/disk.ts";
import { openMonitoring } from "./operations/monitoring/index.ts";
import { Owners } from "./owners.ts";
import { say } from "./phrases.ts";
import { Secrets } from "./secrets.ts";
import { readStatus, type Status } from "./status.ts";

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
  readonly context: GatewayContext;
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
  const config = new LiveConfig(await configFileOf(home, environment), clock);
  const token = readToken(home);
  const secrets = new Secrets();
  const log = openLog(secrets, writeLog);
  const commands = new Commands();

  const runtime: Runtime = openRuntime({
    home: home.root,
    path: environment.PATH ?? "/usr/local/bin:/usr/bin:/bin",
    version: VERSION,
    clock,
    settings: () => config.current,
    redact: secrets.redact,
    hide: (holder, values) => secrets.rotate(holder, values),
    openFetch,
    openSend,
    reportFault: (error, doing) => owners.reportFault(error, doing),
    findDestination: (typed) => findDestination(typed, context),
    platforms: platformsOf(config, (id) => connections.openChannel(id)),
    messenger: {
      directChat: (account) => owners.directChat(account),
      warnOwners: (words) => owners.warn(words, "markdown"),
      literal,
      chatName: (chat) => (chat.account === null ? chatName(chat) : `\`${chat.address}\``),
    },
    takesFiles: (chat) => chat.account !== LOCAL_OWNER,
    showsVoice: (chat) => connections.openChannel(channelOf(chat))?.channel.files?.showsVoice === true,
    commandUsages: (chat) => commands.usages(connections.openChannel(channelOf(chat))?.channel),
  });
  const { repos, capabilities, waits } = runtime;
  const owners = new Owners(repos, config, clock, log);
  const context: GatewayContext = { repos, config, owners, clock, log };

  const local = new LocalChannel();
  const connections = new Connections(context, local, () => commands.menu());
  const outages = new Outages(context, connections);

  const pacer = new Pacer(clock);
  const previews = new Previews({ context, connections, pacer, redact: secrets.redact });
  const typing = new TypingSigns(context, connections);
  const windows = new SendWindowTracker(context);
  const egress = new Egress({ context, connections, pacer, windows }, previews);
  const notifier = new ChatNotifier(context, runtime);
  const approvalService = new ApprovalService(repos, runtime.gate, waits, notifier, clock);
  waits.addKind(approvalService);

  const revocations = new Revocations(context, runtime);
  const admission = new Admission(
    context,
    revocations,
    (chat) => connections.openChannel(channelOf(chat))?.channel.history !== undefined,
  );
  const guestChecks = new GuestChecks(context, connections, admission);
  const downloads = new Downloads(context, connections, runtime.workspaces);
  const recorder = new MessageRecorder(context, downloads, capabilities);
  const revisions = new Revisions(context, runtime.workspaces, recorder);
  const ingress = new Ingress(context, admission, commands, recorder, revisions, windows, runtime);

  async function gather(turn: Turn): Promise<void> {
    await guestChecks.before(turn);
    await fetchThread(turn, context, connections, recorder);
    await downloads.settledFor(turn);
  }
  const scheduler = new Scheduler(
    { ...runtime, budgetNotifier: new BudgetNotices(context) },
    gather,
    owners.reportFault,
  );

  function status(): Status {
    const problems = features.flatMap((feature) => feature.problems?.() ?? []);
    // The status quotes errors, and errors quote credentials.
    return JSON.parse(
      secrets.redact(JSON.stringify(readStatus(context, connections, egress, capabilities, problems))),
    );
  }
  const backups = openBackups(context, runtime);
  const deps: FeatureDeps = {
    context,
    runtime,
    connections,
    local,
    ingress,
    commands,
    recorder,
    admission,
    revocations,
    approvalService,
    notifier,
    backups: backups.scheduled,
    status,
  };
  const features: OpenFeature[] = [
    openMonitoring(deps, egress, ballast),
    backups,
    ...(await Promise.all(FEATURES.flatMap((feature) => feature.open?.(deps) ?? []))),
  ];
  commands.add(...features.flatMap((feature) => feature.commands ?? []));
  runtime.tools.register(...tools, ...features.flatMap((feature) => feature.tools ?? []));
  const components = [...capabilities, ...features];

  function applyConfig(current: Config, previous: Config = current): Promise<void> {
    secrets.add([token, ...current.secrets]);
    log.level = current.logLevel;
    connections.follow(current.channels, ingress.accept);
    return repos.store.write(() => admission.followRoster(previous.roster));
  }

  for (const feature of features) await feature.recover?.();
  const server = await listen(home.root, context, () =>
    withoutCompiling(async () => (await import("./http/app.ts")).openApp(deps, features, token)),
  ).catch((error: unknown) => {
    repos.store.close();
    throw error;
  });
  saveFile(home.url, `${server.url}\n`);

  owners.watchClock();
  egress.start();
  const applied = applyConfig(config.current);
  for (const component of components) component.start?.();
  for (const component of components) component.reconfigure?.();
  await Promise.all([scheduler.start(), applied]);
  await reportUnclaimed(context).catch((error: unknown) =>
    owners.reportFault(error, "looking for unclaimed folders"),
  );
  downloads.fetchPending();
  waits.start(owners.reportFault);
  approvalService.start(owners.reportFault);

  config.on("changed", (current, previous) => {
    applyConfig(current, previous).catch((error: unknown) =>
      owners.reportFault(error, "applying the configuration"),
    );
    for (const component of components) component.reconfigure?.();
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
    guestChecks.close();
    waits.stop();
    approvalService.stop();
    // A post that the stop cut off could not be found again on every platform.
    const previewsClosed = previews.close();
    await Promise.all(capabilities.map((capability) => capability.drain?.()));
    await within(clock, CLOSE_GRACE_MS, connections.close());
    await scheduler
      .stop(TURN_GRACE_MS)
      .catch((err: unknown) => log.error({ err }, "The stop could not be recorded."));
    typing.close();
    await Promise.all([
      egress.stop(SEND_GRACE_MS),
      within(clock, SEND_GRACE_MS, previewsClosed),
      downloads.close(),
      server.close(),
      ...components.map((component) => component.stop?.(SEND_GRACE_MS)),
    ]);
    rmSync(home.url, { force: true });
    repos.clockGuard.stop();
    owners.flushFaults();
    repos.store.close();
  }

  let stopped: Promise<void> | undefined;
  return {
    url: server.url,
    tlsPort: server.tlsPort,
    runtime,
    context,
    connections,
    status,
    stop: () => (stopped ??= stop()),
  };
}
