import { setMaxListeners } from "node:events";
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { isIPv6 } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { networkFault, sendBy } from "../../../channels/network.ts";
import { FoyerClient, FoyerError, type Operations } from "../../../desktop-lite/client/client.ts";
import { NO_MODEL } from "../../../runtime/core/agents/builtin/agent.ts";
import { Installation } from "../../../runtime/core/agents/cli/installation.ts";
import { DRIVERS } from "../../../runtime/core/agents/cli/session.ts";
import { listModels } from "../../../runtime/core/agents/models/discovery.ts";
import type { CliSettings } from "../../../runtime/core/agents/settings.ts";
import { unlessAborted } from "../../../runtime/core/async.ts";
import { systemClock } from "../../../runtime/core/clock.ts";
import { messageOf } from "../../../runtime/core/errors.ts";
import { VERSION } from "../../../runtime/core/package.ts";
import { matches } from "../../../runtime/core/permissions/patterns.ts";
import type { Rule } from "../../../runtime/core/permissions/rules.ts";
import { counted } from "../../../runtime/core/text.ts";
import { addressOf } from "../../address.ts";
import type { ChannelConfig } from "../../config/channels.ts";
import type { Config, ConfigFile } from "../../config/config.ts";
import { ConfigDraft } from "../../config/draft.ts";
import { type Home, readFile, readToken } from "../../config/home.ts";
import { isOnThisMachine } from "../../config/values.ts";
import type { Feature } from "../../feature.ts";
import { checkModel } from "../../features/setup/model-check.ts";
import { Secrets } from "../../secrets.ts";
import {
  type Check,
  type CheckContext,
  type Finding,
  failed,
  type Report,
  unchecked,
  warning,
} from "./check.ts";
import { ServerDates } from "./clock.ts";
import { databaseChecks, diskCheck } from "./storage.ts";

/** Runs every check side by side until `signal` aborts. None changes anything, or touches a running gateway's connections. */
export async function examine(
  configFile: ConfigFile,
  features: readonly Feature[],
  signal: AbortSignal,
): Promise<Report> {
  const { home, environment } = configFile;
  const problem = homeProblem(home);
  if (problem) return { ok: false, checks: [{ name: "home", findings: [failed(problem)] }] };

  // Each check and each of its requests waits for the one deadline.
  setMaxListeners(Number.POSITIVE_INFINITY, signal);
  const secrets = new Secrets();
  secrets.add([readToken(home)]);
  const storage = [diskCheck(home), ...databaseChecks(home, signal)];
  let config: Config;
  try {
    config = configFile.load();
  } catch (error) {
    const rest = unchecked("What it names is checked once it can be read.");
    const configuration = { name: "configuration", run: () => [failed(messageOf(error)), rest] };
    return runAll([configuration, ...storage], secrets, signal);
  }
  secrets.add(config.secrets);
  const subject = { home, environment, config, configFile, signal };
  const ofFeatures = await Promise.all(features.map((feature) => feature.checks?.(subject) ?? []));
  return runAll([...checksOf(subject, ofFeatures.flat()), ...storage], secrets, signal);
}

function homeProblem({ root }: Home): string | undefined {
  const owner = statSync(root, { throwIfNoEntry: false })?.uid;
  if (owner === undefined)
    return `There is no ${root}. \`foyer setup\` makes it, or set FOYER_HOME to yours.`;
  // Another user would find other programs and rights, and could leave files that Foyer cannot open.
  if (owner !== (process.getuid?.() ?? owner))
    return `${root} is another user's. Run this as them: sudo -u '#${owner}' FOYER_HOME=… foyer doctor`;
  return undefined;
}

function checksOf(subject: CheckContext, ofFeatures: readonly Check[]): Check[] {
  const { agent, models } = subject.config;
  const lacksModel = agent === "builtin" && models.length === 0;
  const gateway = askGateway(subject);
  const dates = new ServerDates();
  const channels = channelChecks(subject, gateway, dates).map(begun);
  const asked = [...channels.map(({ run }) => run()), ...askProvidersTheTime(subject, dates)];
  return [
    {
      name: "configuration",
      run: () => (lacksModel ? [failed("No model is set up. `foyer setup` adds one.")] : []),
    },
    gatewayCheck(gateway),
    ...channels,
    ...modelChecks(subject),
    ...subject.config.clis.map((settings) => agentCheck(settings, subject)),
    ...ofFeatures,
    dates.check(Promise.allSettled(asked)),
    risksCheck(subject),
  ];
}

/** Starts a check now, so that another can wait for it too. */
function begun(check: Check): Check {
  const running = check.run();
  return { ...check, run: () => running };
}

async function runAll(all: readonly Check[], secrets: Secrets, signal: AbortSignal): Promise<Report> {
  const checks = await Promise.all(
    all.map(async (check) => ({
      name: check.name,
      findings: (await findingsOf(check, signal)).map(({ level, text }) => ({
        level,
        text: secrets.redact(text),
      })),
    })),
  );
  return { ok: checks.every(({ findings }) => findings.every(({ level }) => level !== "failed")), checks };
}

async function findingsOf(check: Check, signal: AbortSignal): Promise<Finding[]> {
  try {
    const running = check.run();
    const late = `${check.ifLate ?? "There was no answer in time."} Give it longer: foyer doctor --timeout 300`;
    return Array.isArray(running) ? running : ((await unlessAborted(running, signal)) ?? [unchecked(late)]);
  } catch (error) {
    return [failed(messageOf(error))];
  } finally {
    await check.close?.();
  }
}

/** Each channel's credentials, and what its platform says of the bot's permissions. */
function channelChecks(
  { config, signal }: CheckContext,
  asked: Promise<GatewayState>,
  dates: ServerDates,
): Check[] {
  async function check({ id, platform, settings, proxy }: ChannelConfig): Promise<Finding[]> {
    const gateway = await asked;
    // On some platforms a second sign-in disconnects the first, so a running gateway is asked for its status instead.
    if (gateway.state === "stopped") {
      const bot = await platform.check(settings, await dates.network(platform.title, proxy), signal);
      return bot.warnings.map(warning);
    }
    const channel = gateway.state === "running" && gateway.status.channels.find((known) => known.id === id);
    if (!channel) return [unchecked("The running Foyer does not tell of it. Restart Foyer.")];
    if (channel.state === "connected") return channel.warnings.map(warning);
    return [
      channel.problem ? failed(channel.problem) : unchecked("It is connecting. Try again in a moment."),
    ];
  }

  return config.channels.map((channel) => ({ name: `channel ${channel.id}`, run: () => check(channel) }));
}

/** A gateway that is `unreadable` may be running all the same. */
type GatewayState =
  | { readonly state: "stopped" }
  | { readonly state: "unreadable"; readonly problem: string }
  | {
      readonly state: "running";
      readonly status: Operations["getStatus"]["output"];
      readonly health: string;
    };

const healthSchema = z.object({ status: z.string() });

/** It never rejects. */
async function askGateway({ home, signal }: CheckContext): Promise<GatewayState> {
  try {
    const url = readFile(home.url).trim();
    if (!url) return { state: "stopped" };
    const status = await new FoyerClient({ url, token: readToken(home) }).call("getStatus", {}, signal);
    const health = healthSchema.parse(await (await fetch(`${url}/healthz`, { signal })).json());
    return { state: "running", status, health: health.status };
  } catch (error) {
    // A Foyer that was killed leaves its address behind.
    if (networkFault(error).neverSent) return { state: "stopped" };
    const isRefused = error instanceof FoyerError && error.status === 401;
    return {
      state: "unreadable",
      problem: isRefused ? `it refuses the token in ${home.token}` : messageOf(error),
    };
  }
}

function gatewayCheck(asked: Promise<GatewayState>): Check {
  return {
    name: "gateway",
    async run() {
      const gateway = await asked;
      if (gateway.state === "stopped")
        return [warning("Foyer is not running. Start it with `foyer service install` or `foyer start`.")];
      if (gateway.state === "unreadable")
        return [failed(`Foyer cannot be asked for its status (${gateway.problem}). Restart it.`)];

      const { health, status } = gateway;
      const refused = status.undelivered.length;
      return [
        health === "storage failing" &&
          failed("Foyer cannot write its database. Free some space, or check the disk."),
        health.endsWith("stuck") && failed(`Foyer reports "${health}". Restart it: it goes on where it was.`),
        refused > 0 &&
          warning(`${counted(refused, "message")} could not be delivered. \`foyer outbox\` says why.`),
        // The configuration's check tells of a missing model.
        ...status.problems.filter((problem) => problem !== String(NO_MODEL)).map(warning),
      ].filter((finding) => finding !== false);
    },
  };
}

/** If allowed for any resource, each of these lets a prompt injection send out what the agent has seen. */
const EXFILTRATING_SCOPES = ["shell.network", "shell.connect", "web.fetch", "browser.read", "browser.act"];
const FOR_OTHERS = 0o077;

/** These are the owner's to choose, so none is a failure. */
function risksCheck({ home, config }: CheckContext): Check {
  const { server, shell, browser, rules } = config;
  const host = isIPv6(server.host) ? `[${server.host}]` : server.host;
  return {
    name: "settings",
    run: () =>
      [
        process.getuid?.() === 0 &&
          "Foyer's home is root's, so actions and integrations run as root. Give it to an ordinary user, and run Foyer as them.",
        (statSync(home.root).mode & FOR_OTHERS) !== 0 &&
          `Other users of this machine can get into ${home.root}, which holds every chat. Run \`chmod 700\` on it.`,
        !isOnThisMachine(`http://${host}`) &&
          `server.host is ${server.host}, so tokens can cross the network unencrypted. Set it to 127.0.0.1, and use server.tls or a reverse proxy.`,
        !shell.sandbox &&
          "shell.sandbox is off, so an approved command can read every secret. Install bubblewrap, and turn it on.",
        !browser.sandbox &&
          "browser.sandbox is off, so a page that breaks Chromium reaches this machine. Turn it on.",
        ...unboundedChannels(config),
        ...rules.map(ruleRisk),
      ]
        .filter((risk) => risk !== false)
        .map(warning),
  };
}

function unboundedChannels({ channels, roster, budgets }: Config): string[] {
  if ((budgets.total?.tokensPerDay ?? budgets.total?.usdPerDay) !== undefined) return [];
  return channels
    .filter(({ id }) => roster.isOpenTo(addressOf(id, "")))
    .map(
      ({ id }) =>
        `channels.${id}.members lets everyone in, and nothing bounds what they spend together. List the members, or set budgets.total.`,
    );
}

function ruleRisk({ effect, scope, resource, until = Number.POSITIVE_INFINITY }: Rule): string | false {
  const isWide = effect === "allow" && resource === "*" && until > systemClock.now();
  return (
    isWide &&
    EXFILTRATING_SCOPES.some((way) => matches(scope, way)) &&
    `The rule \`allow: ${scope}\` lets a planted instruction send what a chat has seen to any host, unasked. Narrow it to some hosts, or take it out.`
  );
}

function modelChecks({ configFile, config, signal }: CheckContext): Check[] {
  return config.models.map(({ id }) => ({
    name: `model ${id}`,
    run: async () => (await checkModel(new ConfigDraft(configFile), id, signal)).warnings.map(warning),
  }));
}

/** Any answer to a request for the list of models tells the time, and comes sooner than a model's. */
function askProvidersTheTime({ config, signal }: CheckContext, dates: ServerDates): Promise<unknown>[] {
  return config.models.map(async (model) => {
    const { fetch } = await dates.network(`the provider of "${model.id}"`, model.proxy);
    return listModels(model, sendBy(fetch), signal);
  });
}

function agentCheck(settings: CliSettings, { home, environment, signal }: CheckContext): Check {
  let scratch: string | undefined;
  let installation: Installation | undefined;
  return {
    name: `agent ${settings.name}`,
    async run() {
      const driver = await DRIVERS[settings.name]();
      signal.throwIfAborted();
      // A CLI makes folders where it runs, so it is let into the real home only for a sign-in that may lie there.
      const maybeSignedIn = settings.model.isSignIn && existsSync(join(home.root, "agents", settings.name));
      scratch = maybeSignedIn ? undefined : mkdtempSync(join(tmpdir(), "foyer-doctor-"));
      const deps = {
        home: scratch ?? home.root,
        path: environment.PATH ?? "",
        version: VERSION,
        clock: systemClock,
      };
      installation = new Installation(settings, driver, deps);
      await installation.check(settings.model);
      return [];
    },
    async close() {
      await installation?.close();
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    },
  };
}
