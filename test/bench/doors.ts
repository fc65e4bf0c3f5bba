// Goes through every door of a running Foyer, and takes the time and the longest stall of its event loop.
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse, stringify } from "yaml";
import { pdfFile } from "../support/documents.ts";
import { furnish, type Need, needsOf } from "./door-furnishings.ts";
import { DoorInputs } from "./door-inputs.ts";
import { chatCommandsOf, cliCommandsOf, type Door, type Home, routesOf, toolsOf } from "./door-lists.ts";
import { startServices } from "./door-services.ts";

/** These change the machine, or start a Foyer of their own. */
const LEFT_OUT = /^foyer (start|setup|service)\b/;
const REMOVES = /^DELETE |\b(remove|revoke|delete|erase|forget|unlink)\b|_forget/;
/** Long enough for the reload that follows an edit of foyer.yaml to begin. */
const SETTLE_MS = 150;
const LONG_CONVERSATION = 2000;
const MANY_RULES = 1000;

type Attempt = () => Promise<unknown>;

export interface Walked {
  readonly name: string;
  readonly ms: number;
  readonly stallMs: number;
  /** The rest of that stall was waiting for the disk. */
  readonly stallCpuMs: number;
  /** The first refusal, if no input was accepted. */
  readonly refusal?: string;
}

export async function walkDoors(home: Home): Promise<{ walked: Walked[]; leftOut: string[] }> {
  const stalls = join(home.home.root, "stalls");
  const services = await startServices(home.home.root);
  const fakes = [home.telegram.settings.apiUrl, home.model.settings().baseUrl, ...services.urls];
  const probed = (urls: string[]) => ({
    NODE_OPTIONS: `--import ${new URL("probe.mjs", import.meta.url)}`,
    PROBE_PORTS: urls.map((url) => new URL(url).port).join(),
    PATH: services.path,
  });

  async function restart(config: object): Promise<void> {
    await home.stop();
    writeFileSync(home.home.config, stringify(config, { aliasDuplicateObjects: false }));
    home.start({ ...probed(fakes), PROBE_STALLS: stalls });
    await home.timeReply(home.people[0], "/status", /./);
  }

  /** A stall counts also where the input is refused, and while what the door needs is made. */
  async function time(name: string, prepare: () => Promise<Attempt[]>): Promise<Walked> {
    writeFileSync(stalls, "");
    const attempts = await prepare().catch((error) => [() => Promise.reject(error)]);
    let [ms, refusal] = [0, undefined];
    for (const attempt of attempts) {
      const startedAt = performance.now();
      const failure = await attempt().then(() => undefined, String);
      ms = performance.now() - startedAt;
      refusal = failure && (refusal ?? failure);
      if (!failure) break;
    }
    await settled(home);
    const lines = readFileSync(stalls, "utf8").split("\n");
    const [[stallMs, stallCpuMs = 0]] = lines
      .map((line) => line.split(" ").map(Number))
      .sort(([a], [b]) => b - a);
    return { name, ms, refusal, stallMs, stallCpuMs };
  }

  const bare = parse(readFileSync(home.home.config, "utf8"));
  try {
    const walked: Walked[] = [];
    await restart({ ...bare, permissions: manyRules(home) });
    for (const [name, enter] of Object.entries(await heavyDoors(home)))
      walked.push(await time(name, async () => [enter]));

    const config = furnish(home, services, bare);
    await restart(config);
    const needs = needsOf(home, services, config);
    const inputs = new DoorInputs(home);
    const doors = [
      ...(await routesOf(home)),
      ...(await toolsOf(home, config)),
      ...(await chatCommandsOf(home)),
      ...(await cliCommandsOf(home, probed([...fakes, home.url()]))),
    ];
    const leftOut = doors.filter(({ name }) => LEFT_OUT.test(name));
    for (const door of inOrder(doors.filter((door) => !leftOut.includes(door))))
      walked.push(await time(door.name, () => attemptsAt(door, needs, inputs)));
    return { walked, leftOut: leftOut.map(({ name }) => name) };
  } finally {
    await home.close();
    await services.close();
  }
}

async function attemptsAt(
  { name, topic, schema, enter }: Door,
  needs: Need[],
  inputs: DoorInputs,
): Promise<Attempt[]> {
  const given = {};
  for (const [doors, fields] of needs)
    if (doors.test(name)) Object.assign(given, typeof fields === "function" ? await fields() : fields);
  const distinct = new Map(
    Array.from(inputs.for(topic, schema, given), (input) => [JSON.stringify(input), input]),
  );
  const attempts = [...distinct.values()].map((input) => async () => inputs.learn(topic, await enter(input)));
  // Each try of a command is a process.
  return name.startsWith("foyer") ? attempts.slice(0, 3) : attempts;
}

/** Waits for the work that a door has left behind, so that its stalls are not taken for the next one's. */
async function settled(home: Home): Promise<void> {
  for (let before = -Infinity; home.cpuMs() - before > SETTLE_MS / 5; await sleep(SETTLE_MS))
    before = home.cpuMs();
}

/** What makes things comes first, then the lists, and what removes things last: the model at the very end. */
function inOrder(doors: Door[]): Door[] {
  const makers = doors.filter(({ name }) =>
    /^POST \/api\/v1\/[\w-]+(\/write)?$|_(write|save|create)$/.test(name),
  );
  const lists = doors.filter(({ name }) => /^GET \/api\/v1\/[\w-]+$/.test(name));
  const removers = doors.filter(({ name }) => REMOVES.test(name)).reverse();
  return [
    ...new Set([...makers, ...lists, ...doors.filter((door) => !removers.includes(door)), ...removers]),
  ];
}

function manyRules({ people, groups }: Home): object[] {
  return Array.from({ length: MANY_RULES }, (_, index) => ({
    allow: "files.write",
    resource: `./project-${index}/*`,
    who: `telegram:${people[index % people.length].id}`,
    where: `telegram:${groups[index % groups.length]}`,
  }));
}

/** Inputs that no schema suggests. */
async function heavyDoors(home: Home): Promise<Record<string, Attempt>> {
  const api = home.api();
  const pdf = await pdfFile(["A scan"], (document) => document.attach(randomBytes(45e6), "scan"));
  const attachments = [{ name: "large.pdf", data: Buffer.from(pdf).toString("base64") }];
  for (let turn = 0; turn < LONG_CONVERSATION; turn++)
    await api.call("run", { instruction: `Line ${turn}`, session_id: "long" });
  return {
    "A PDF of 45 MB": () => api.call("run", { instruction: "Read it", attachments }),
    [`Deleting ${LONG_CONVERSATION} turns`]: () => api.call("deleteSession", { session_id: "long" }),
    [`Listing ${MANY_RULES} rules`]: () => api.call("listRules", {}),
  };
}
