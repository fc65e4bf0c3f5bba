/** A finished conversation, as a schedule that asks the same again with the agent, model, skills and tools that it used. */
import { MAX_TEXT_LENGTH } from "../../../../runtime/capabilities/schedules/spec.ts";
import type { Session } from "../../../../runtime/core/chats/sessions.ts";
import { Refusal } from "../../../../runtime/core/errors.ts";
import { grouped } from "../../../../runtime/core/text.ts";
import { choiceAt } from "../../../../runtime/core/turns/model-choice.ts";
import { SKILLS } from "../../../../runtime/core/workspaces.ts";
import type { FeatureDeps } from "../../../feature.ts";
import { type Outline, verbatim } from "./outline.ts";

const MAX_TURNS = 1000;
const MAX_CALLS = 10_000;
/** As many as a schedule takes. */
const MAX_ALLOWED = 20;

/** Only the asker's own words go in: no answer, no tool's result, and nothing that they quoted or forwarded. */
export async function outlineConversation(
  outline: Outline,
  name: string,
  session: Session,
  { context, runtime }: FeatureDeps,
): Promise<void> {
  const { repos, config } = context;
  const asked = repos.turns.latest(session.id, MAX_TURNS).filter(({ work }) => work.kind === "agent");
  const last = asked.at(-1);
  if (last?.state !== "done")
    throw new Refusal("That conversation has not ended in an answer. Export it once it has.");
  const turns = asked.filter(({ conversationId }) => conversationId === last.conversationId);

  const prompt = turns
    .flatMap(({ id }) => repos.messages.ofTurn(id))
    .filter(({ author, forwardedFrom, text }) => author !== null && !forwardedFrom && text)
    .map(({ text }) => text)
    .join("\n\n");
  if (!prompt || prompt.length > MAX_TEXT_LENGTH)
    throw new Refusal(
      `A prompt has 1 to ${grouped(MAX_TEXT_LENGTH)} characters. Ask it in fewer words after \`/new\`, and export that.`,
    );

  const origins = new Set(turns.map(({ originId }) => originId));
  const calls = repos.audit
    .find({ chatId: session.chatId, since: turns[0]?.createdAt }, MAX_CALLS, "ASC")
    .filter(({ originId, outcome }) => origins.has(originId) && outcome === "ok");
  for (const skill of runtime.skills.library.seenBy(repos.chats.get(session.chatId)))
    if (calls.some((call) => call.arguments.includes(`${SKILLS}/${skill.name}/`)))
      await outline.addSkill(skill);

  const allow = new Set<string>();
  for (const { scope, resource } of calls.flatMap(({ needs }) => needs)) {
    const [family, entry = ""] = scope.split(".");
    if (family === "mcp") outline.addEntry("mcp", entry);
    if (family === "api") outline.addEntry("apis", entry);
    if (family === "action") outline.addEntry("actions", entry);
    if (family === "mcp" || family === "shell" || scope === "web.search") allow.add(scope);
    if (family === "action" || family === "api" || scope === "web.fetch")
      allow.add(resource ? `${scope}=${verbatim(resource)}` : scope);
  }
  if (allow.size > MAX_ALLOWED)
    outline.warnings.push(
      `Only the first ${MAX_ALLOWED} things that it used are allowed. The others will be asked for.`,
    );

  const wish = last.work.kind === "agent" ? last.work : {};
  const { agent, model } = choiceAt(session, repos, config.current, wish);
  outline.addSchedule(name, {
    when: outline.input("when", "", {
      type: "time",
      description: 'When it runs, such as "every Monday at 9"',
    }),
    prompt: verbatim(prompt),
    to: outline.chat("", "Where the answer is posted"),
    // An agent that is signed in has a model of its own, which no schedule can name.
    model: model && !model.isSignIn ? outline.model(model.id) : undefined,
    agent: agent === "builtin" ? undefined : agent,
    allow: allow.size > 0 ? [...allow].slice(0, MAX_ALLOWED) : undefined,
  });
}
