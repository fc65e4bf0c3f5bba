import { setMaxListeners } from "node:events";
import { statSync } from "node:fs";
import { unlessAborted } from "../../../runtime/core/async.ts";
import { messageOf } from "../../../runtime/core/errors.ts";
import type { ChannelConfig } from "../../config/channels.ts";
import type { Config, ConfigFile } from "../../config/config.ts";
import { type Home, readToken } from "../../config/home.ts";
import type { Feature } from "../../feature.ts";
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
import { agentChecks, askProvidersTheTime, modelChecks } from "./models.ts";
import { risksCheck } from "./risks.ts";
import { askGateway, type GatewayState, gatewayCheck } from "./running.ts";
import { databaseChecks, diskCheck } from "./storage.ts";

/**
 * Runs every check side by side until `signal` aborts, and those of models until `modelSignal` does. None changes
 * anything, or touches a running gateway's connections.
 */
export async function examine(
  configFile: ConfigFile,
  features: readonly Feature[],
  signal: AbortSignal,
  modelSignal: AbortSignal = signal,
): Promise<Report> {
  const { home, environment } = configFile;
  const problem = homeProblem(home);
  if (problem) return { ok: false, checks: [{ name: "home", findings: [failed(problem)] }] };

  // Each check and each of its requests waits for the one deadline.
  setMaxListeners(Number.POSITIVE_INFINITY, signal, modelSignal);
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
  return runAll([...checksOf(subject, ofFeatures.flat(), modelSignal), ...storage], secrets, signal);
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

function checksOf(subject: CheckContext, ofFeatures: readonly Check[], modelSignal: AbortSignal): Check[] {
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
    ...modelChecks(subject, modelSignal),
    ...agentChecks(subject),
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
      findings: (await findingsOf(check, check.deadline ?? signal)).map(({ level, text }) => ({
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
    const late = `${check.ifLate ?? "There was no answer in time."} Give it longer: foyer doctor --timeout 60`;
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
    // On some platforms a second sign-in throws the first off, so a gateway that may be running speaks for itself.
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
