import PQueue from "p-queue";
import { save } from "../../../runtime/capabilities/schedules/drafts.ts";
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import { codeOf, messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { LOCAL_OWNER } from "../../address.ts";
import type { FeatureDeps } from "../../feature.ts";
import { type Answer, answersTo } from "./inputs.ts";
import { fingerprint, type Installation, Installations, type Piece } from "./installed.ts";
import { passageOf } from "./instructions.ts";
import { type InstallPlan, planOf } from "./plan.ts";
import { type Removal, rollBack } from "./removal.ts";
import { contentOf } from "./schedules.ts";
import { addTo, keyOf, markOf, writtenIn } from "./settings.ts";
import { type Recipe, Sources } from "./sources.ts";

/** What an owner asks to have installed. `chat` is their own in the workspace. */
export interface InstallRequest {
  readonly recipe: Recipe;
  readonly inputs: Readonly<Record<string, string>>;
  readonly chat: Chat;
}

export interface Preview {
  readonly answers: readonly Answer[];
  /** Undefined while an input has a problem. */
  readonly plan: InstallPlan | undefined;
}

/**
 * Installs and removes recipes, one at a time. Files and the database share no transaction, so a row first records what
 * is about to be added. Anything not marked as installed is rolled back, at the latest at the next start.
 */
export class Recipes {
  readonly sources: Sources;
  readonly installations: Installations;
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(readonly deps: FeatureDeps) {
    const { config, clock, repos } = deps.context;
    const git = { clock, path: deps.runtime.path, proxy: () => config.current.web.proxy };
    this.sources = new Sources(git, config.home.root, () => config.current.recipes.hub);
    this.installations = new Installations(repos.store);
  }

  async preview({ recipe, inputs, chat }: InstallRequest): Promise<Preview> {
    const { name } = recipe.manifest;
    if (this.installations.find(chat.workspace, name))
      throw new Refusal(
        `${name} is installed already. To install it anew, first run \`foyer recipes remove ${name}\`.`,
      );
    const answers = await answersTo(recipe.manifest, inputs, chat.workspace, this.deps.context);
    const isComplete = answers.every(({ problem }) => !problem);
    return { answers, plan: isComplete ? await planOf(recipe, answers, chat, this.deps) : undefined };
  }

  /** Gives nothing, and changes nothing, unless the plan is still the one with that hash. */
  install(order: InstallRequest, sha256: string): Promise<Installation | undefined> {
    return this.queue.add(async () => {
      const { answers, plan } = await this.preview(order);
      if (!plan)
        throw new Refusal(
          answers.flatMap(({ name, problem }) => (problem ? `${name}: ${problem}` : [])).join("\n"),
        );
      if (plan.sha256 !== sha256) return undefined;

      const begun = begin(order, plan, this.deps.context.clock.now());
      await this.deps.context.repos.store.write(() => this.installations.put(begun));
      try {
        return await this.apply(begun, order.recipe, plan);
      } catch (error) {
        const outcome = await rollBack(begun, this.installations, this.deps).then(
          () => "Nothing was installed.",
          () =>
            `What was added could not be taken back. Once that is mended, run \`foyer recipes remove ${begun.name}\`.`,
        );
        throw explained(error, outcome);
      }
    });
  }

  /** Undefined where there is no such recipe. */
  remove(workspace: string, name: string): Promise<Removal | undefined> {
    return this.queue.add(async () => {
      const { context } = this.deps;
      const found = this.installations.find(workspace, name);
      if (!found) return undefined;
      // Checked first: an invalid foyer.yaml cannot be edited, and nothing should be removed in that case.
      context.config.file.load();
      const removing: Installation = { ...found, state: "removing" };
      await context.repos.store.write(() => this.installations.put(removing));
      return rollBack(removing, this.installations, this.deps).catch((error: unknown) => {
        throw explained(error, "A part of the recipe is still there. Once that is mended, remove it again.");
      });
    });
  }

  private async apply(begun: Installation, { skills }: Recipe, plan: InstallPlan): Promise<Installation> {
    const { workspace, name } = begun;
    const { context, runtime } = this.deps;
    const { additions, instructions, drafts } = plan;

    for (const skill of skills) await runtime.skills.library.install(workspace, skill);
    if (instructions) passageOf(workspace, name, this.deps).add(instructions);
    if (additions.entries.length + additions.rules.length > 0) {
      context.config.edit((document, _, variables) => {
        const written = writtenIn(document);
        if (additions.entries.some(({ section, name }) => keyOf(written, section, name)))
          throw new Refusal("foyer.yaml was changed meanwhile.");
        addTo(document, additions, markOf(workspace, name));
        for (const [variable, value] of plan.variables) variables.set(variable, value);
      });
    }

    return context.repos.store.write(() => {
      const schedules = drafts
        .map((draft) => save(draft, LOCAL_OWNER, runtime.scheduling))
        .map(
          (saved): Piece => ({
            kind: "schedule",
            name: saved.name,
            id: saved.id,
            hash: fingerprint(contentOf(saved)),
          }),
        );
      const installed: Installation = {
        ...begun,
        state: "installed",
        pieces: [...begun.pieces, ...schedules],
      };
      this.installations.put(installed);
      return installed;
    });
  }
}

/** Without its schedules, which are saved in the write that marks it as installed. */
function begin(
  { recipe, chat }: InstallRequest,
  { items, notes }: InstallPlan,
  installedAt: number,
): Installation {
  const { manifest, source, commit } = recipe;
  const { name, description } = manifest;
  const pieces = items
    .filter(({ kind }) => kind !== "schedule")
    .map(({ kind, name, hash, hadTwin }) => ({ kind, name, hash, hadTwin }));
  return {
    workspace: chat.workspace,
    name,
    state: "installing",
    description,
    notes,
    source,
    commit,
    installedAt,
    pieces,
  };
}

/** A fault in Foyer itself is not turned into a refusal. */
function explained(error: unknown, outcome: string): unknown {
  if (error instanceof Refusal) return new Refusal(`${error.message} ${outcome}`);
  return codeOf(error) ? new Refusal(`A file could not be written (${messageOf(error)}). ${outcome}`) : error;
}
