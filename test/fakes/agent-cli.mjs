// Stands in for Codex and Claude Code where the real ones cannot be had: signed in, outdated or broken.
// Its first argument is a file that says how to behave. Each run is noted in a file beside that.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [moodFile, ...args] = process.argv.slice(2);
const mood = () => readFileSync(moodFile, "utf8");
const signIn = join(process.env.CODEX_HOME ?? process.env.CLAUDE_CONFIG_DIR, "sign-in");
const send = (message) => console.log(JSON.stringify(message));
appendFileSync(`${moodFile}.runs`, `${JSON.stringify({ args, env: process.env })}\n`);

if (args.includes("--version")) console.log(mood() === "outdated" ? "0.9.1" : "cli 10.0.0");
else if (args.includes("status")) process.exit(existsSync(signIn) ? 0 : 1);
else if (args.includes("--bundled")) send({ models: [] });
else if (args.includes("login")) {
  console.log("Open the link and enter the code.");
  if (mood() === "abandoned") process.exit(1);
  writeFileSync(signIn, "valid");
} else {
  // It ignores the end of its input and SIGTERM, so only Foyer's watchdog can end it.
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
  createInterface({ input: process.stdin }).on("line", (line) =>
    (args[0] === "app-server" ? codex : claude)(JSON.parse(line)),
  );
}

/** What it answers a question with, if anything. */
function answer() {
  if (mood() === "crashing") {
    console.error("panic: out of cheese");
    process.exit(101);
  }
  if (mood() === "chatty") console.log("Welcome to the new version!");
  if (mood() === "silent") return undefined;
  const isRevoked = existsSync(signIn) && readFileSync(signIn, "utf8") !== "valid";
  return isRevoked ? { status: 401 } : mood() === "spent" ? { status: 429 } : { text: "Fake answer." };
}

function codex({ id, method, params }) {
  const threadId = params?.threadId ?? `thread ${id}`;
  const notify = (method, params) => send({ method, params: { threadId, ...params } });
  if (id) send({ id, result: { thread: { id: threadId }, turn: { id: "turn" } } });
  const reply = method === "turn/start" && answer();
  if (!reply) return;

  notify("turn/started");
  const error = {
    message: "Limit reached, until 5pm.",
    codexErrorInfo: { httpConnectionFailed: { httpStatusCode: reply.status } },
  };
  if (reply.status) return notify("turn/completed", { turn: { status: "failed", error } });
  notify("item/completed", { item: { type: "agentMessage", id: "item", text: reply.text } });
  notify("rawResponse/completed", { usage: { inputTokens: 5, cachedInputTokens: 0, outputTokens: 2 } });
  notify("turn/completed", { turn: { status: "completed" } });
}

function claude({ type, request_id, shouldQuery = true }) {
  const stream = (event) => send({ type: "stream_event", event });
  if (type === "control_request") send({ type: "control_response", response: { request_id } });
  if (type !== "user") return;
  send({ type: "system", subtype: "init", tools: mood() === "unlocked" ? ["Bash"] : [] });
  const reply = shouldQuery ? answer() : {};
  if (!reply) return;

  if (reply.text) {
    stream({ type: "message_start", message: { usage: { input_tokens: 5 } } });
    stream({ type: "content_block_delta", index: 0, delta: { text: reply.text } });
    stream({ type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 2 } });
    stream({ type: "message_stop" });
  }
  send({
    type: "result",
    is_error: Boolean(reply.status),
    api_error_status: reply.status,
    result: "Limit reached, until 5pm.",
  });
}
