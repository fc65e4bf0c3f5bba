/** Removes a recipe, whether it is fully or partly installed. Every step can be repeated after a crash. */

import { remove as removeSchedule } from "../../../runtime/capabilities/schedules/controls.ts";
import { forgetTrigger } from "../../../runtime/capabilities/schedules/triggers.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { readDocument } from "../../config/config.ts";
import { referencesIn } from "../../config/document.ts";
import { readEnvFile, updateEnvFile } from "../../config/env-file.ts";
import type { FeatureDeps } from "../../feature.ts";
import {
  type Installation,
  type Installations,
  type Piece,
  type PieceState,
  standingOf,
} from "./installed.ts";
import { passageOf } from "./instructions.ts";
import { SECTIONS } from "./manifest.ts";
import { contentOf } from "./schedules.ts";
import { InstalledEntries, markOf, ruleInWords, writtenIn } from "./settings.ts";

const IN_FILE: readonly Piece["kind"][] = [...Object.values(SECTIONS), "rule"];

interface Kept extends Pick<Piece, "kind" | "name"> {
  readonly reason: string;
}

export interface Removal {
  readonly removed: readonly Piece[];
  readonly kept: readonly Kept[];
}

/** How each of its pieces stands now. */
export async function inspectPieces(
  { workspace, name, pieces }: Installation,
  deps: FeatureDeps,
): Promise<Map<Piece, PieceState>> {
  const { runtime } = deps;
  const { home } = deps.context.config;
  const entries = new InstalledEntries(readDocument(home), markOf(workspace, name), pieces);

  async function look(piece: Piece): Promise<PieceState> {
    switch (piece.kind) {
      case "instructions":
        return standingOf(piece, passageOf(workspace, name, deps).read());
      case "skill":
        return standingOf(piece, await skillHash(workspace, piece.name, deps));
      case "secret":
        return standingOf(piece, readEnvFile(home.env)[piece.name]);
      case "schedule": {
        const schedule = runtime.scheduling.schedules.find(piece.id ?? 0);
        return standingOf(piece, schedule && contentOf(schedule));
      }
      default:
        return entries.standingOf(piece);
    }
  }
  return new Map(await Promise.all(pieces.map(async (piece) => [piece, await look(piece)] as const)));
}

export async function rollBack(
  installation: Installation,
  installations: Installations,
  deps: FeatureDeps,
): Promise<Removal> {
  const { workspace, name, pieces } = installation;
  const { context, runtime } = deps;
  const { library } = runtime.skills;
  const states = await inspectPieces(installation, deps);
  const going = pieces.filter((piece) => states.get(piece) !== "changed");
  const ofKind = (kind: Piece["kind"]): Piece[] => going.filter((piece) => piece.kind === kind);

  // The schedules go first, so that none runs without its action or its skill.
  await context.repos.store.write(() => {
    const scheduling = runtime.scheduling;
    for (const { id = 0 } of ofKind("schedule")) {
      const schedule = scheduling.schedules.find(id);
      if (schedule) removeSchedule(schedule, scheduling);
    }
  });
  if (going.some((piece) => IN_FILE.includes(piece.kind) && states.get(piece) === "unchanged"))
    editOut(installation, deps);
  const inUse = forgetSecrets(ofKind("secret"), deps);
  if (ofKind("instructions").length > 0) passageOf(workspace, name, deps).remove();
  for (const skill of ofKind("skill")) await library.remove({ workspace, name: skill.name });

  await context.repos.store.write(() => {
    // If the installation never added this piece, data under its name belongs to something else.
    if (installation.state === "removing") for (const piece of going) forgetUseOf(piece, deps);
    installations.forget(installation);
  });

  const kept = (some: readonly Piece[], reason: string): Kept[] =>
    some.map(({ kind, name }) => ({ kind, name, reason }));
  return {
    removed: going.filter((piece) => states.get(piece) === "unchanged" && !inUse.includes(piece)),
    kept: [
      ...kept(
        pieces.filter((piece) => !going.includes(piece)),
        "It was changed since.",
      ),
      ...kept(inUse, "foyer.yaml still reads it."),
      ...rulesAbout(going, deps),
    ],
  };
}

function editOut({ workspace, name, pieces }: Installation, { context }: FeatureDeps): void {
  context.config.edit((document) => {
    const entries = new InstalledEntries(document, markOf(workspace, name), pieces);
    for (const piece of pieces.filter(({ kind }) => IN_FILE.includes(kind)))
      if (entries.standingOf(piece) === "unchanged") entries.remove(piece);
  });
}

/** Gives those that have to stay, since `foyer.yaml` reads them. */
function forgetSecrets(secrets: readonly Piece[], { context }: FeatureDeps): Piece[] {
  const { home } = context.config;
  const read = referencesIn(JSON.stringify(readDocument(home).written()));
  const unused = Object.keys(readEnvFile(home.env)).filter(
    (variable) => !read.includes(variable) && secrets.some(({ name }) => name === variable),
  );
  if (unused.length > 0) updateEnvFile(home.env, Object.fromEntries(unused.map((name) => [name, undefined])));
  return secrets.filter(({ name }) => read.includes(name));
}

/** Sign-ins, runs and lasting approvals, which the next thing of that name must not inherit. */
function forgetUseOf(piece: Piece, { context: { repos }, runtime }: FeatureDeps): void {
  const name = piece.name.toLowerCase();
  if (piece.kind === "trigger") forgetTrigger(name, runtime.scheduling);
  if (piece.kind === "integration") runtime.integrations.forgetServer(name);
  if (piece.kind === "app") runtime.apps.forget(name);
  for (const { id, scope } of repos.grants.all())
    if (isScopeOf(piece, scope)) repos.grants.revoke(Number(id));
}

/** The owner's own rules for what is gone. */
function rulesAbout(pieces: readonly Piece[], { context }: FeatureDeps): Kept[] {
  const { home } = context.config;
  const isAbout = (piece: Piece, scope = "", where = ""): boolean =>
    isScopeOf(piece, scope) || (piece.kind === "trigger" && where === `trigger:${piece.name}`);
  return writtenIn(readDocument(home))
    .permissions.filter(({ allow, where }) => allow && pieces.some((piece) => isAbout(piece, allow, where)))
    .map((rule) => ({
      kind: "rule",
      name: ruleInWords(rule),
      reason: "It is your own, for something that is gone.",
    }));
}

function isScopeOf({ kind, name }: Piece, scope: string): boolean {
  const [own, given] = [name.toLowerCase(), scope.toLowerCase()];
  return kind === "action" || kind === "api"
    ? given === `${kind}.${own}`
    : kind === "integration" && given.startsWith(`mcp.${own}.`);
}

/** Null for one that has become unreadable, which is a change too. */
async function skillHash(
  workspace: string,
  name: string,
  { runtime }: FeatureDeps,
): Promise<string | null | undefined> {
  const { library } = runtime.skills;
  const skill = library.find(workspace, name);
  try {
    return skill && (await library.contentsOf(skill)).sha256;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
