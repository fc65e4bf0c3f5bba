// An MCP server on stdio, written without the SDK so that it can break the rules.
// Its argument is how many filler tools it lists, or "mute" or "broken", or the code with which it refuses `initialize`.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [mode = "0"] = process.argv.slice(2);
const PAGE = 40;
const cancelled = [];

/** Much that some provider refuses in a tool definition. */
const ODD_SCHEMA = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  $defs: { node: { type: ["object", "null"], properties: { next: { $ref: "#/$defs/node" } } } },
  anyOf: [{ required: ["list"] }, { required: ["tree"] }],
  properties: { list: { type: "array" }, tree: { $ref: "#/$defs/node" }, "a b": { const: 1 } },
};

const text = (text) => ({ content: [{ type: "text", text: String(text) }] });
const actions = {
  pid: () => text(process.pid),
  odd: (input) => text(JSON.stringify(input)),
  "Get Thing*": () => text("spaced"),
  get_thing_: () => text("plain"),
  structured: () => ({ content: [], structuredContent: { answer: 42 } }),
  summed: () => ({ ...text("Found one."), structuredContent: { id: 7, state: "open" } }),
  repeated: () => ({ ...text('{ "state": "open", "id": 7 }'), structuredContent: { id: 7, state: "open" } }),
  fail: () => ({ ...text("No such record."), isError: true }),
  wait: () => undefined,
  cancelled: () => text(cancelled.length),
  child: () => text(spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" }).pid),
  freeze: () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  die() {
    process.stderr.write("out of cheese\n", () => process.exit(3));
  },
  flood() {
    const pour = () => process.stdout.write("x".repeat(1 << 20), pour);
    pour();
  },
  noise() {
    process.stdout.write('Listening…\n{"level":"info"}\n{"jsonrpc":\n[1, 2]\nno line break ');
    return text("heard");
  },
  grow() {
    actions.sprout = () => text("new");
    send({ method: "notifications/tools/list_changed" });
    return text("grown");
  },
};
for (let index = 0; index < Number(mode); index++) actions[`filler_${index}`] = () => text(index);

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "unruly", version: "1" },
    instructions: `Ask for the pid first.\n${"And be patient. ".repeat(1000)}`,
  }),
  ping: () => ({}),
  "notifications/cancelled": ({ requestId }) => void cancelled.push(requestId),
  "tools/call": ({ name, arguments: input }) => actions[name](input),
  "tools/list"({ cursor = "0" }) {
    const tools = Object.keys(actions).map((name) => ({
      name,
      description: `Does ${name}. ${"It takes no arguments, and answers in plain text. ".repeat(5)}`,
      inputSchema: name === "odd" ? ODD_SCHEMA : { type: "object" },
    }));
    const end = Number(cursor) + PAGE;
    const page = [{ nameless: true }, ...tools.slice(Number(cursor), end)];
    return { tools: page, nextCursor: end < tools.length ? String(end) : undefined };
  },
};

function send(message) {
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

if (mode === "broken") actions.die();
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params = {} } = JSON.parse(line);
  if (Number(mode) < 0) return send({ id, error: { code: Number(mode), message: "Refused" } });
  const result = mode === "mute" || mode === "broken" ? undefined : methods[method]?.(params);
  if (result) send({ id, result });
});
