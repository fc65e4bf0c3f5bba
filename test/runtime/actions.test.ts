import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { actionInput, actionTool, actionUsage } from "../../runtime/capabilities/actions/actions.ts";
import type { ActionParam, ActionSettings } from "../../runtime/capabilities/actions/params.ts";
import type { ToolContext } from "../../runtime/core/tools/tool.ts";
import { TestClock } from "../support/clock.ts";
import { scratch } from "./shell/harness.ts";

const service: ActionParam = { name: "service", type: "choice", values: ["jellyfin", "nginx"] };
const count: ActionParam = { name: "count", type: "integer", min: 1, max: 9 };
const force: ActionParam = { name: "force", type: "boolean" };
const text: ActionParam = { name: "text", type: "string" };

const node = (script: string, ...args: string[]) => [process.execPath, "-e", script, "--", ...args];

function declare(more: Partial<ActionSettings>): ActionSettings {
  const defaults = { params: [], cwd: undefined, env: {}, timeoutSeconds: 60 };
  return { name: "restart", description: "Restart a service", run: ["program"], ...defaults, ...more };
}

function open(more: Partial<ActionSettings>) {
  const clock = new TestClock();
  const tool = actionTool(declare(more), { clock, path: "/nowhere" });
  const plan = async (input: object = {}) => tool.plan(tool.input.parse(input), {} as ToolContext);
  const run = async (input?: object, signal = new AbortController().signal) =>
    (await plan(input)).run(signal);
  return { clock, tool, plan, run };
}

describe("the tool", () => {
  test("has a scope of its own, and shows the exact arguments", async () => {
    const { tool, plan } = open({ run: ["ctl", "{service}", "--note={text}", ""], params: [service, text] });
    expect(tool).toMatchObject({ name: "action_restart", scope: "action.restart", readOnly: false });
    expect(await plan({ text: 'a "b"\u200b', service: "nginx" })).toMatchObject({
      need: { resource: 'nginx a "b"\u200b' },
      detail: String.raw`ctl nginx "--note=a \"b\"\u{200b}" ""`,
    });
  });

  test("describes its parameters to a model", () => {
    const { tool } = open({ params: [service, count, { ...text, description: "Why" }] });
    expect(z.toJSONSchema(tool.input)).toMatchObject({
      properties: {
        service: { enum: ["jellyfin", "nginx"] },
        count: { type: "integer", minimum: 1, maximum: 9 },
        text: { type: "string", maxLength: 1000, description: "Why" },
      },
      required: ["service", "count", "text"],
      additionalProperties: false,
    });
  });

  test.each([
    { service: "sshd" },
    { count: 1.5 },
    { count: 10 },
    { text: "-rf" },
    { text: "a\nb" },
    { text: "a\u202eb" },
    { text: "" },
    { text: undefined },
    { text: "a".repeat(1001) },
    { tag: "v1x" },
    { tag: "xlatest" },
    { extra: 1 },
  ])("refuses bad input (%#)", (change) => {
    const { tool } = open({
      params: [service, count, text, { name: "tag", type: "string", pattern: "v\\d|latest" }],
    });
    const good = { service: "nginx", count: 1, text: "a", tag: "v1" };
    expect(tool.input.safeParse(good).success).toBe(true);
    expect(tool.input.safeParse({ ...good, ...change }).success).toBe(false);
  });

  test("passes a value as one argument, which nothing expands", async () => {
    const run = node("console.log(JSON.stringify(process.argv.slice(1)))", "{text}", "n={count}", "{{.Id}}");
    const value = "$(echo x); * {count} $& 'q'";
    const output = await open({ run, params: [text, count] }).run({ text: value, count: 2 });
    expect(JSON.parse(output)).toEqual([value, "n=2", "{{.Id}}"]);
  });

  test("runs in its folder, with a minimal environment and its own", async () => {
    const cwd = scratch();
    const run = node("console.log(JSON.stringify([process.cwd(), process.env]))");
    const [folder, env] = JSON.parse(await open({ run, cwd, env: { KEY: "k" } }).run());
    expect(folder).toBe(cwd);
    expect(env).toMatchObject({ PATH: "/nowhere", KEY: "k" });
    expect(env).not.toHaveProperty("VITEST");
  });

  test("rests on its definition, without showing the environment", async () => {
    const [before, after] = await Promise.all(
      ["hunter2", "other"].map((KEY) => open({ env: { KEY } }).plan()),
    );
    expect(before?.basis).not.toBe(after?.basis);
    expect(JSON.stringify(before)).not.toContain("hunter2");
  });

  test.each([
    [{ run: node("console.error('no such unit'); process.exitCode = 5") }, /Exit code 5\.\nno such unit/],
    [{ run: ["missing"] }, /the program missing was not found/],
    [{ run: node(""), cwd: "/nowhere" }, /its folder \/nowhere does not exist/],
  ])("throws a failure (%#)", async (action, message) => {
    await expect(open(action).run()).rejects.toThrow(message);
  });

  test.each([
    ["time-out", /Timed out after 60 seconds\.\nso far/],
    ["abort", /stopped/],
  ])("ends its process group on %s, even where SIGTERM is ignored", async (cause, message) => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address() as AddressInfo;
    const child = `process.on("SIGTERM", () => 0); net.connect(${port}, "127.0.0.1")`;
    const parent = `console.log("so far"); child_process.spawn(process.execPath, ["-e", process.argv[1]])`;
    const { run, clock } = open({ run: node(parent, child) });

    const stop = new AbortController();
    const result = run({}, stop.signal);
    const [socket] = (await once(server, "connection")) as [Socket];
    const childEnded = once(socket.resume(), "close");
    if (cause === "abort") stop.abort(new Error("stopped"));
    else clock.advance(60_000);
    await expect(result).rejects.toThrow(message);
    await childEnded;
  });
});

describe("the words of /run", () => {
  const action = declare({ params: [service, count, force, text] });
  const usage = "restart <jellyfin|nginx> <count> <force: yes|no> <text>";

  test("have a usage line", () => {
    expect(actionUsage(action)).toBe(usage);
    expect(actionUsage(declare({}))).toBe("restart");
  });

  test.each([
    "NGINX 3 Yes it hangs count=4",
    "force=on Count=3 nginx it hangs count=4",
    "count=3 text=it hangs count=4 service=nginx true",
  ])("are read by place or by name: %s", (line) => {
    const input = { service: "nginx", count: 3, force: true, text: "it hangs count=4" };
    expect(actionInput(action, line.split(" "))).toEqual(input);
  });

  test("give fractions, a no, and the exact choice first", () => {
    const params: ActionParam[] = [
      { name: "level", type: "number" },
      force,
      { ...service, values: ["a", "A"] },
    ];
    expect(actionInput(declare({ params }), ["-.5", "no", "A"])).toEqual({
      level: -0.5,
      force: false,
      service: "A",
    });
  });

  test.each([
    ["nginx 3 no", '"text" is missing.'],
    ["sshd 3 no a", '"service" must be one of jellyfin, nginx.'],
    ["nginx 0x3 no a", '"count" must be a whole number.'],
    ["nginx 12 no a", '"count" must be at most 9.'],
    ["nginx 3 maybe a", '"force" must be yes or no.'],
    ["nginx 3 no --all", '"text" may not start with "-".'],
  ])("are refused with the usage: %s", (line, problem) => {
    expect(() => actionInput(action, line.split(" "))).toThrow(`${problem} Usage: /run ${usage}`);
  });

  test("are refused when there are too many", () => {
    expect(() => actionInput(declare({ params: [service] }), ["nginx", "now"])).toThrow("too many");
  });
});
