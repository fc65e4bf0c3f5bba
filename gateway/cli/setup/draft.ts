import { isMap, isSeq } from "yaml";
import { openNetwork } from "../../../channels/network.ts";
import { PLATFORMS } from "../../../channels/registry.ts";
import { sandboxProblem } from "../../../runtime/capabilities/shell/probe.ts";
import { searchWeb } from "../../../runtime/capabilities/web/search.ts";
import { ModelClient } from "../../../runtime/core/agents/models/client.ts";
import { SECOND_MS, systemClock } from "../../../runtime/core/clock.ts";
import { messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { addressOf } from "../../address.ts";
import { type Config, parseConfig, readDocument, readVariables } from "../../config/config.ts";
import type { ConfigDocument } from "../../config/document.ts";
import { updateEnvFile } from "../../config/env-file.ts";
import { type Environment, type Home, saveFile } from "../../config/home.ts";
import { tidy } from "../../config/values.ts";
import { Secrets } from "../../secrets.ts";
import { STARTER_RULES, type StarterRule } from "./starter-rules.ts";

export type Values = Readonly<Record<string, string | undefined>>;

export interface Checked {
  readonly id: string;
  readonly text: string;
  readonly warnings: readonly string[];
}

const CHECK_TIMEOUT_MS = 20 * SECOND_MS;
/** What belongs to one provider, and must not be carried over to the next. The key least of all. */
const PROVIDER_KEYS = ["preset", "api", "baseUrl", "apiKey"];

/** Changes to the configuration, which can be tried before they are saved. Secrets go to `.env`. */
export class Draft {
  private readonly document: ConfigDocument;
  private readonly variables: Record<string, string> = {};

  constructor(
    private readonly home: Home,
    private readonly environment: Environment,
  ) {
    this.document = readDocument(home);
  }

  /** The keys under `models` or `channels`. */
  ids(section: string): string[] {
    const node = this.document.yaml.get(section);
    return isMap(node) ? node.items.map((pair) => String(pair.key)) : [];
  }

  set(path: readonly string[], values: Values): void {
    for (const [key, value] of Object.entries(values)) {
      if (value !== undefined) this.document.set([...path, key], tidy(value));
    }
  }

  setModel(id: string, { apiKey, ...values }: Values): void {
    const path = ["models", id];
    const entry = this.document.yaml.getIn(path);
    const isAnotherProvider =
      isMap(entry) && ["preset", "baseUrl"].some((key) => values[key] && values[key] !== entry.get(key));
    if (isAnotherProvider) for (const key of PROVIDER_KEYS) entry.delete(key);

    this.set(path, { ...values, apiKey: this.reference(id, "apiKey", apiKey) });
  }

  setChannel(id: string, type: string, values: Values): void {
    const credentials = PLATFORMS.get(type)?.credentials ?? [];
    const references = credentials
      .filter(({ isPublic }) => !isPublic)
      .map(({ key }) => [key, this.reference(id, key, values[key])]);
    this.set(["channels", id], {
      type: id === type ? undefined : type,
      ...values,
      ...Object.fromEntries(references),
    });
  }

  addOwner(id: string, userId: string): void {
    if (this.config().roster.accounts.get(addressOf(id.toLowerCase(), userId)) === "owner") return;
    const path = ["channels", id, "owners"];
    const owners = this.document.yaml.getIn(path);
    if (isSeq(owners)) owners.add(this.document.yaml.createNode(userId));
    else this.document.set(path, owners ? `${owners}, ${userId}` : userId);
  }

  setSearch({ apiKey, ...values }: Values): void {
    if (this.document.yaml.hasIn(["web", "search"])) this.document.yaml.deleteIn(["web", "search"]);
    this.set(["web", "search"], { ...values, apiKey: this.reference("search", "apiKey", apiKey) });
  }

  /** Those whose scope no rule allows yet. */
  missingStarterRules(): StarterRule[] {
    const { rules } = this.config();
    const isWritten = ({ rule }: StarterRule): boolean =>
      rules.some(
        ({ effect, scope, resource }) =>
          effect === "allow" &&
          scope === rule.allow &&
          resource === ("resource" in rule ? rule.resource : "*"),
      );
    return STARTER_RULES.filter((starter) => !isWritten(starter));
  }

  addRules(starters: readonly StarterRule[]): void {
    for (const { rule } of starters) this.document.append("permissions", rule);
  }

  /** Throws a `ConfigError` when the result would not load. */
  config(): Config {
    return parseConfig(
      this.document,
      { ...readVariables(this.home, this.environment), ...this.variables },
      this.home,
    );
  }

  /** One short request, with a tool, since a model that takes none is of no use to the agent. */
  checkModel(id: string): Promise<Checked> {
    return this.check(async ({ models }) => {
      const model = models.find((candidate) => candidate.id === id);
      if (!model) throw new Refusal(`There is no model ${id}.`);
      const client = new ModelClient(systemClock, async (proxy) => (await openNetwork(proxy)).fetch);
      const prompt = [
        { role: "user" as const, content: [{ type: "text" as const, text: "Reply with OK." }] },
      ];
      const tools = [
        { name: "noop", description: "Does nothing.", inputSchema: { type: "object", properties: {} } },
      ];
      const answer = client.ask(model, { prompt, tools }, new AbortController().signal);
      while (!(await answer.next()).done);
      return { id, text: `The model ${model.model} answers.`, warnings: [] };
    });
  }

  checkChannel(id: string): Promise<Checked> {
    return this.check(async ({ channels }) => {
      const channel = channels.find((candidate) => candidate.id === id.toLowerCase());
      if (!channel) throw new Refusal(`There is no channel ${id}.`);
      const { platform, settings, proxy } = channel;
      const bot = await platform.check(
        settings,
        await openNetwork(proxy),
        AbortSignal.timeout(CHECK_TIMEOUT_MS),
      );
      return { id, text: `${platform.title} knows the bot as ${bot.name}.`, warnings: bot.warnings };
    });
  }

  checkSearch(): Promise<Checked> {
    return this.check(async ({ web: { search } }) => {
      if (!search) throw new Refusal("No search provider is set.");
      await searchWeb(search, "weather", 1, AbortSignal.timeout(CHECK_TIMEOUT_MS));
      return { id: "search", text: `Searching with ${search.provider} works.`, warnings: [] };
    });
  }

  /** Never fails: without a sandbox the shell is off, and all else works. */
  async checkSandbox(): Promise<Checked> {
    const problem = this.config().shell.sandbox
      ? await sandboxProblem(this.environment.PATH ?? "")
      : undefined;
    return {
      id: "rules",
      text: "The starter rules are under `permissions` in foyer.yaml.",
      warnings: problem ? [problem] : [],
    };
  }

  /** The secrets first, so that a running Foyer never reads a name that is not set. */
  save(): void {
    this.config();
    if (Object.keys(this.variables).length > 0) updateEnvFile(this.home.env, this.variables);
    saveFile(this.home.config, this.document.toString());
  }

  /** Runs a check on the changed configuration, and keeps its secrets out of the error. */
  async check(work: (config: Config) => Promise<Checked>): Promise<Checked> {
    const config = this.config();
    const secrets = new Secrets();
    secrets.add(config.secrets);
    return work(config).catch((error: unknown) =>
      Promise.reject(new Refusal(secrets.redact(messageOf(error)))),
    );
  }

  /** Keeps a secret for `.env`, and gives what stands for it in `foyer.yaml`. */
  private reference(id: string, key: string, typed: string | undefined): string | undefined {
    const secret = tidy(typed ?? "");
    if (!secret || /^\$\{\w+\}$/.test(secret)) return secret || undefined;
    if (/\s/.test(secret))
      throw new Refusal(`The ${key} for ${id} has a space or a line break in it. Copy it again.`);

    const ascii = id.replace(/[^\w.-]/g, (letter) => `U${letter.charCodeAt(0).toString(16)}`);
    let name = `${ascii}_${key.replace(/[A-Z]/g, "_$&")}`.replace(/\W/g, "_").toUpperCase();
    // The environment has the last word, so a name that it gives another value would never be read from the file.
    while ((this.environment[name] ?? secret) !== secret) name = `FOYER_${name}`;
    this.variables[name] = secret;
    return `\${${name}}`;
  }
}
