import { systemClock } from "../../runtime/core/clock.ts";
import { codeOf, Refusal } from "../../runtime/core/errors.ts";
import { LOCAL_OWNER, OWNER_NAME } from "../address.ts";
import { findHome } from "../config/home.ts";
import { type Gateway, startGateway } from "../gateway.ts";
import { withoutCompiling } from "../loading.ts";
import { readable } from "../log.ts";
import { commandLine, forwardHint, print, signInLink } from "./output.ts";

export async function start(): Promise<void> {
  // A log that cannot be written, to a full disk or a closed pipe, must not end the service.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const stopAsked = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));

  const home = findHome(process.env);
  const gateway = await withoutCompiling(() =>
    startGateway({
      home,
      environment: process.env,
      clock: systemClock,
      writeLog: (line) => process.stderr.write(process.stderr.isTTY ? readable(line) : line),
    }),
  ).catch((error: unknown) => {
    if (!/^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/.test(codeOf(error) ?? "")) throw error;
    throw new Refusal(`The disk that holds ${home.root} is full. Free some space, and start Foyer again.`);
  });
  const { log, owners, config } = gateway.context;

  // Left to Node, either would print the whole error, and an SDK's errors hold tokens.
  process.on("unhandledRejection", (error) => owners.reportFault(error, "working in the background"));
  process.on("uncaughtException", (err) => {
    log.fatal({ err }, "Foyer has crashed. Nothing is lost: it goes on from here when it is started again.");
    process.exit(1);
  });

  print(`Foyer is running at ${gateway.url}, with its files in ${home.root}.`);
  print(await firstSignIn(gateway));
  let steps: string[] = [];
  const tellNewSteps = (): void => {
    const told = steps;
    steps = nextSteps(gateway);
    for (const step of steps.filter((step) => !told.includes(step))) print(step);
  };
  tellNewSteps();
  config.on("changed", tellNewSteps);

  await stopAsked;
  log.info("Stopping.");
  await gateway.stop();
  process.exit(0);
}

/** A sign-in link in a service's log would give access to anyone who reads it, so it is printed only before setup. */
async function firstSignIn({ url, context: { config, repos, owners } }: Gateway): Promise<string> {
  const { models, channels, server } = config.current;
  const byCommand = `To open it in a browser: ${commandLine("open")}`;
  if (models.length + channels.length + repos.devices.all().length > 0) return byCommand;

  const invitation = await repos.store
    .write(() => repos.devices.invite(repos.people.upsert(LOCAL_OWNER, OWNER_NAME).address))
    .catch((error: unknown) => owners.reportFault(error, "making a sign-in link"));
  if (!invitation) return byCommand;
  return [
    `To set it up, open this link: ${signInLink(server.publicUrl ?? url, invitation.code)}`,
    `It works once, for ten minutes. For another: ${commandLine("open")}`,
    ...(server.publicUrl || !process.env.SSH_CONNECTION ? [] : [forwardHint(url)]),
  ].join("\n");
}

function nextSteps(gateway: Gateway): string[] {
  const { agents, channels, claim_code } = gateway.status();
  const missing = [agents.length === 0 && "a model", channels.length === 0 && "a chat platform"].filter(
    Boolean,
  );
  return [
    missing.length > 0 &&
      `Add ${missing.join(" and ")} there, or in another terminal: ${commandLine("setup")}`,
    channels.length === 0 && `To talk to it from a terminal: ${commandLine("chat")}`,
    claim_code && `To become its owner, send this to the bot in a direct chat: !claim ${claim_code}`,
  ].filter((step) => typeof step === "string");
}
