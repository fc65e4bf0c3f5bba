/** Tries a model as a chat would use it, and lists what its provider offers. */

import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { openSend } from "../../../channels/network.ts";
import type { AgentContext } from "../../../runtime/core/agents/agent.ts";
import { BuiltinAgent } from "../../../runtime/core/agents/builtin/agent.ts";
import { ModelClient } from "../../../runtime/core/agents/models/client.ts";
import {
  type ListedModel,
  listModels,
  ModelDiscovery,
} from "../../../runtime/core/agents/models/discovery.ts";
import type { ModelSettings } from "../../../runtime/core/agents/models/settings.ts";
import type { HttpAnswer, OpenSend } from "../../../runtime/core/agents/models/transport.ts";
import { type Chat, DEFAULT_WORKSPACE } from "../../../runtime/core/chats/chats.ts";
import { SECOND_MS, systemClock } from "../../../runtime/core/clock.ts";
import { messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { type LocalizedText, sentences } from "../../../runtime/core/language/phrase.ts";
import { grouped } from "../../../runtime/core/text.ts";
import { specsIn } from "../../../runtime/core/tools/registry.ts";
import { instructionsFor } from "../../../runtime/core/turns/instructions.ts";
import { type Entry, type Step, unansweredCalls } from "../../../runtime/core/turns/transcript.ts";
import { INSTRUCTIONS_FILE } from "../../../runtime/core/workspaces.ts";
import { openRuntime } from "../../../runtime/runtime.ts";
import { LOCAL_OWNER } from "../../address.ts";
import type { Config } from "../../config/config.ts";
import type { Checked, ConfigDraft } from "../../config/draft.ts";
import { closest } from "../../config/problems.ts";
import { refusalOf } from "./checks.ts";
import { say } from "./phrases.ts";

const MODEL_KEYS = ["apiKey", "model", "baseUrl", "contextTokens"];
const LIST_TIMEOUT_MS = 10 * SECOND_MS;
/** Below it, the instructions and the answer leave a conversation little room. */
const SMALL_WINDOW_TOKENS = 8192;
const MAX_STEPS = 3;

const HEADING = '[Setup | direct chat | from "Foyer" (owner)]';
const QUESTION = `${HEADING}\nThis is a test of the connection. Call tool_search once, for "reminder", and then reply with OK.`;
const FOLLOW_UP = `${HEADING}\nThank you. Reply with OK.`;
const CALL = { id: "check", name: "tool_search", input: '{"query":"reminder"}' };
const RESULT = "The test's call arrived. Make no other.";

/** A short conversation through the agent's own loop: a tool call, its result, an answer and a follow-up. */
export async function checkModel(
  draft: ConfigDraft,
  id: string,
  signal: AbortSignal = new AbortController().signal,
  maxSilenceMs = Number.POSITIVE_INFINITY,
): Promise<Checked> {
  const config = draft.config();
  const saved = modelIn(config, id);
  const model = { ...saved, fallback: undefined, stallMs: Math.min(saved.stallMs, maxSilenceMs) };
  let isAddressWrong = false;
  const openWatched: OpenSend = async (proxy) => {
    const send = await openSend(proxy);
    return async (...request) => {
      const answer = await send(...request);
      const said = answer.status === 404 ? await buffer(answer.body) : undefined;
      isAddressWrong = isFromNoApi(answer, String(said), model);
      return said ? { ...answer, body: Readable.from([said]) } : answer;
    };
  };
  const discovery = new ModelDiscovery(systemClock, openSend);
  const agent = new BuiltinAgent({
    client: new ModelClient(systemClock, openWatched),
    discovery,
    clock: systemClock,
    settings: () => ({ models: [model], limits: config.limits }),
    maxWaitMs: SECOND_MS,
  });

  const madeCall = await converse(agent, realRequest(draft, config), signal).catch(async (error: unknown) => {
    if (isAddressWrong) throw refusalOf(new Refusal(noApiAt(model)), config, "baseUrl");
    const key = MODEL_KEYS.find((name) => messageOf(error).includes(`models.${model.id}.${name}`));
    const offered = key === "model" ? await providerModels(draft, id) : [];
    const names = closest(
      model.model,
      offered.map((other) => other.id),
    ).slice(0, 5);
    const hint = names.length > 0 && say`The nearest that it lists: ${names.join(", ")}.`;
    throw refusalOf(
      error instanceof Refusal ? new Refusal(sentences(error.words, hint)) : error,
      config,
      key,
    );
  });

  const served = discovery.known(model);
  const warnings = [
    !madeCall &&
      `${model.model} did not call the tool that it was asked to. Foyer does all its work through tools, so choose a model that is trained for them.`,
    served.contextTokens < SMALL_WINDOW_TOKENS &&
      `A window of ${grouped(served.contextTokens)} tokens holds only a few messages. Raise it at the server, or in models.${model.id}.contextTokens if the server's is larger.`,
  ];
  const text = `The model ${model.model} answers (${describeModel(served)}).`;
  return { id, text, warnings: warnings.filter((warning) => warning !== false) };
}

/** A web page, or a "not found" that does not speak of the model. */
function isFromNoApi({ status, headers }: HttpAnswer, said: string, { model }: ModelSettings): boolean {
  const isPage = headers["content-type"]?.startsWith("text/html") === true;
  if (status !== 404) return status === 405 || (status < 300 && isPage);
  return isPage || (!/model|deployment|no endpoints/i.test(said) && !said.includes(model));
}

function noApiAt({ baseUrl }: ModelSettings): LocalizedText {
  return say`A server answers at ${baseUrl}, but no model API does. Check the address: most end in /v1.`;
}

/** Empty where the provider has no list, or cannot be reached: a model can be named without it. */
export async function providerModels(draft: ConfigDraft, id: string): Promise<ListedModel[]> {
  const model = modelIn(draft.config(), id);
  const listing = listModels(model, await openSend(model.proxy), AbortSignal.timeout(LIST_TIMEOUT_MS));
  return (await listing.catch(() => [])).toSorted((a, b) => a.id.localeCompare(b.id));
}

export function describeModel({ contextTokens, vision, price }: Omit<ListedModel, "id">): string {
  const facts = [
    contextTokens && `a window of ${grouped(contextTokens)} tokens`,
    vision === false && "no images",
    price && `$${price.input} in and $${price.output} out for a million tokens`,
  ];
  return facts.filter(Boolean).join(", ");
}

function modelIn({ models }: Config, id: string): ModelSettings {
  const model = models.find((candidate) => candidate.id.toLowerCase() === id.toLowerCase());
  if (!model) throw new Refusal(`There is no model ${id}.`);
  return model;
}

type Request = Pick<AgentContext, "instructions" | "tools">;

/** Gives whether the model made a call of its own. One that made none is shown a history with a call all the same. */
async function converse(agent: BuiltinAgent, request: Request, signal: AbortSignal): Promise<boolean> {
  const transcript = { summary: "", steps: [] as Step[] };
  let count = 0;
  const add = (entry: Entry): void => void transcript.steps.push({ id: ++count, entry });
  const context: AgentContext = {
    ...request,
    conversationId: 0,
    transcript,
    model: undefined,
    language: "en",
    async prepareStep() {
      for (const { id } of unansweredCalls(transcript.steps))
        add({ role: "tool", callId: id, text: RESULT, isError: false });
      return undefined;
    },
    checkBudget: async () => {},
    readImage: async () => undefined,
    signal,
  };

  async function ask(text: string): Promise<number> {
    add({ role: "user", text, images: [] });
    let steps = 0;
    for await (const event of agent.run(context)) {
      if (event.type === "failed") throw new Refusal(event.reason);
      if (event.type === "step" || event.type === "done") add(event.entry);
      if (event.type === "summary") {
        transcript.summary = event.text;
        transcript.steps = transcript.steps.filter(({ id }) => id > event.through);
      }
      if (event.type === "step" && ++steps === MAX_STEPS) break;
    }
    signal.throwIfAborted();
    return steps;
  }

  const madeCall = (await ask(QUESTION)) > 0;
  if (!madeCall) {
    transcript.steps.pop();
    add({ role: "assistant", text: "", calls: [CALL] });
    await context.prepareStep();
    add({ role: "assistant", text: "OK", calls: [] });
  }
  await ask(FOLLOW_UP);
  return madeCall;
}

/** The request that an owner's direct chat would send. It is built on a scratch home, so the real one is untouched. */
function realRequest({ file: { home, environment } }: ConfigDraft, config: Config): Request {
  const scratch = mkdtempSync(join(tmpdir(), "foyer-check-"));
  const instructions = join("workspaces", DEFAULT_WORKSPACE, INSTRUCTIONS_FILE);
  const unused = (): never => {
    throw new Error("No turn runs in a check.");
  };
  try {
    if (existsSync(join(home.root, instructions)))
      cpSync(join(home.root, instructions), join(scratch, instructions), { dereference: true });
    const { repos, workspaces, tools, contextProviders } = openRuntime({
      home: scratch,
      path: environment.PATH ?? "",
      version: "",
      clock: systemClock,
      settings: () => config,
      redact: (text) => text,
      takesFiles: () => true,
      showsVoice: () => true,
      commandUsages: () => [],
      reportFault: unused,
      hide: unused,
      openFetch: unused,
      openSend: unused,
      findDestination: unused,
      platforms: {
        addressOf: unused,
        confirms: unused,
        standingOf: unused,
        membersOf: unused,
        linkTo: unused,
        threadUnder: unused,
        whyNotListening: unused,
        whyUnheard: unused,
      },
      messenger: { directChat: unused, warnOwners: unused, literal: unused, chatName: unused },
    });
    try {
      return {
        instructions: instructionsFor(OWNERS_CHAT, workspaces, contextProviders),
        tools: specsIn(OWNERS_CHAT, tools),
      };
    } finally {
      repos.store.close();
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const OWNERS_CHAT: Chat = {
  id: 1,
  address: LOCAL_OWNER,
  formerAddress: null,
  platform: "Foyer",
  title: "",
  personId: 1,
  account: LOCAL_OWNER,
  mode: null,
  external: false,
  workspace: DEFAULT_WORKSPACE,
  configured: false,
};
