import { readFileSync, realpathSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { MINUTE_MS, SECOND_MS } from "../../runtime/core/clock.ts";
import { sendJson, serve } from "../fakes/http.ts";
import { APIS } from "../fakes/model/index.ts";
import { scratchHome } from "../support/home.ts";
import {
  ALLOW_ALL,
  EVERYTHING,
  FILESYSTEM,
  LOOPBACK_ONLY,
  mcp,
  program,
  search,
  UNRULY,
} from "../support/integrations.ts";
import { launch } from "../support/process.ts";
import { call, contentOf, openWorkshop, put } from "../support/workshop.ts";

async function openWith(servers: object, config = {}, options = {}) {
  const team = await openWorkshop({ mcp: servers, permissions: ALLOW_ALL, ...config }, options);
  return Object.assign(team, { use: (...calls: object[]) => team.work({ from: team.owner }, ...calls) });
}

function isAlive(pid: string): boolean {
  try {
    process.kill(Number(pid), 0);
    // Where nothing reaps orphans, one that has ended stays listed.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

describe("real servers", () => {
  test("server-everything is found, called, and gets only the environment it was given", async () => {
    const everything = { ...program(EVERYTHING), env: { GREETING: "hello", API_KEY: "sesame-0123456789" } };
    const team = await openWith({ everything }, {}, { environment: { OTHER_SECRET: "not for it" } });
    const [found, sum, env, resources, resource, wrong] = await team.use(
      search("sum of two numbers"),
      mcp("everything__get-sum", { a: 2, b: 3 }),
      mcp("everything__get-env"),
      mcp("everything__resources_list"),
      mcp("everything__resources_read", { uri: "demo://resource/dynamic/text/1" }),
      mcp("everything__get-sum", { a: 2 }),
    );
    expect(JSON.parse(found.split("\n")[0])).toMatchObject({
      name: "everything__get-sum",
      inputSchema: { required: ["a", "b"] },
    });
    expect(sum).toContain("is 5");
    expect(JSON.parse(env)).toEqual({
      PATH: process.env.PATH,
      HOME: expect.any(String),
      LANG: "C.UTF-8",
      GREETING: "hello",
      API_KEY: "[secret]",
    });
    expect(resources).toMatch(/architecture\.md[\s\S]*uriTemplate/);
    expect(resource).toContain("Resource 1");
    expect(wrong).toMatch(/missing: b\.\nThe tool's schema: \{.*"required":\["a","b"\]/);
  });

  test("a server that has never been listed is sent no null, and its refusal of arguments brings the schema", async () => {
    const team = await openWith({ everything: program(EVERYTHING) });
    const [links, wrong, broken] = await team.use(
      mcp("everything__get-resource-links", { count: null }),
      mcp("everything__get-sum", { a: 2, b: "three" }),
      call("tool_call", { name: "everything__get-sum", arguments: '{"a": 2,' }),
    );
    expect(links).toContain("3 resource links");
    for (const text of [wrong, broken])
      expect(text).toMatch(/\nThe tool's schema: \{.*"required":\["a","b"\]/);

    await team.reconfigure({ permissions: [{ deny: "mcp.everything.*" }] });
    expect(await team.use(mcp("everything__get-sum"))).toEqual([expect.stringMatching(/^Denied: [^{]*$/)]);
  });

  test.each(APIS)("%s is shown a tool's image, and a schema only as text", async (api) => {
    const team = await openWith({ everything: program(EVERYTHING), odd: program(UNRULY) });
    await team.reconfigure({ models: { main: team.model.settings(api) } });
    const input = { tree: { next: null }, "a b": 1 };
    const [found, echoed] = await team.use(search("odd__odd"), mcp("odd__odd", input));
    expect(JSON.parse(found.split("\n")[0]).inputSchema).toMatchObject({
      anyOf: [{}, {}],
      $defs: { node: {} },
    });
    expect(JSON.parse(echoed)).toEqual(input);
    expect(JSON.stringify(team.model.requests.at(-1).body.tools)).not.toMatch(/odd|\$defs/);

    await team.use(mcp("everything__get-tiny-image"));
    const { messages, raw } = team.model.requests.at(-1);
    expect(messages.flatMap(({ images }) => images)).toEqual([
      expect.stringMatching(/^data:image\/png;base64,iVBOR/),
    ]);
    expect(contentOf(team.ownFolder(team.owner), /results\/\d+-1\.png/.exec(raw)[0])).toContain("PNG");
  });

  test.each([
    ["streamableHttp", "/mcp"],
    ["sse", "/sse"],
  ])("server-everything over %s, also after it has been restarted", async (transport, path) => {
    const start = async (PORT: string) => {
      const server = launch(EVERYTHING, [transport], { PORT, NODE_OPTIONS: `--import=${LOOPBACK_ONLY}` });
      onTestFinished(async () => void (await server.end("SIGKILL")));
      return { server, port: (await server.printed(/port=(\d+)/, "stderr"))[1] };
    };
    const { server, port } = await start("0");
    const team = await openWith({ remote: { url: `http://127.0.0.1:${port}${path}` } });
    expect(await team.use(mcp("remote__echo", { message: "one" }))).toEqual(["Echo: one"]);

    await server.end("SIGKILL");
    await start(port);
    expect(await team.use(mcp("remote__echo", { message: "two" }))).toEqual(["Echo: two"]);
  });

  test("server-filesystem is added while Foyer runs; its read-only claims tick the checklist and allow nothing", async () => {
    const folder = scratchHome();
    onTestFinished(folder.remove);
    const note = realpathSync(put(folder.root, "a.txt", "buy milk"));
    const team = await openWorkshop();
    await team.api.call("putIntegration", { id: "files", ...program(FILESYSTEM, folder.root) });
    const tools = await team.api.call("listIntegrationTools", { id: "files" });
    const ticked = tools.filter((tool) => tool.ticked).map(({ name }) => name);
    expect(ticked).toContain("read_text_file");
    expect(ticked).not.toContain("write_file");

    const read = mcp("files__read_text_file", { path: note });
    expect(await team.work({ from: team.member }, read)).toEqual([]);
    expect(await team.pending()).toMatchObject([{ scope: "mcp.files.read_text_file" }]);
    expect(await team.decide()).toContain("buy milk");

    await team.api.call("allowIntegrationTools", { id: "files", allowed: ticked });
    expect(await team.work({ from: team.member }, read)).toEqual(["buy milk"]);
    await team.work({ from: team.member }, mcp("files__write_file", { path: note, content: "" }));
    expect(await team.decide("deny")).toContain("declined");
    expect(await team.api.call("listCapabilities", {})).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ id: "files", kind: "integration", state: "connected" }),
        expect.objectContaining({ id: "files__write_file", scope: "mcp.files.write_file", listed: false }),
      ]),
    );

    await team.api.call("removeIntegration", { id: "files" });
    expect(await team.api.call("listRules", {})).toEqual([]);
    expect(await team.work({ from: team.member }, read)).toEqual([
      expect.stringContaining("There is no tool"),
    ]);
  });
});

describe("a server's life", () => {
  test("it starts on first use, and stops when idle, changed or no longer needed, with what it started", async () => {
    const team = await openWith({ odd: program(UNRULY) });
    expect(await team.api.call("listIntegrations", {})).toMatchObject([{ state: "unused", tools: null }]);
    const [first, again, child] = await team.use(mcp("odd__pid"), mcp("odd__pid"), mcp("odd__child"));
    expect([again, isAlive(first), isAlive(child)]).toEqual([first, true, true]);
    team.clock.advance(10 * MINUTE_MS);
    await expect.poll(() => [first, child].some(isAlive)).toBe(false);

    const [second] = await team.use(mcp("odd__pid"));
    await team.reconfigure({ mcp: { odd: program(UNRULY, "1") } });
    await expect.poll(() => isAlive(second)).toBe(false);
    const [third, filler] = await team.use(mcp("odd__pid"), mcp("odd__filler_0"));
    expect([isAlive(third), filler]).toEqual([true, "0"]);
    await team.stop();
    expect(isAlive(third)).toBe(false);
  });

  test("a paged list of 500 is searched after a restart with no server running, and adds only its server's name to a request", async () => {
    const script = scratchHome();
    onTestFinished(script.remove);
    const team = await openWith({
      many: program(put(script.root, "server.mjs", readFileSync(UNRULY)), "500"),
    });
    await team.use(search("anything"));
    script.remove();
    await team.restart();

    const [found] = await team.use(search("many__filler_499"));
    expect(JSON.parse(found.split("\n")[0]).name).toBe("many__filler_499");
    expect(found).not.toContain("ended");
    expect(found).toContain("Ask for the pid first.");
    await team.ask({ from: team.member, text: "hi" });
    expect(team.model.requests.at(-1).raw.match(/many\w*|filler|pid first/g)).toEqual(["many"]);
    expect(Buffer.byteLength(team.model.requests.at(-1).raw)).toBeLessThan(8000);
  });

  test("a changed list is followed, and names that look alike stay apart", async () => {
    const team = await openWith(
      { odd: program(UNRULY) },
      { permissions: [...ALLOW_ALL, { deny: "mcp.odd.PID" }] },
    );
    const calls = ["grow", "sprout", "Get_Thing_", "get_thing__2", "structured", "fail", "pid", "Pid"];
    expect(await team.use(...calls.map((name) => mcp(`odd__${name}`)))).toEqual([
      ...["grown", "new", "spaced", "plain", '{"answer":42}', "No such record."],
      expect.stringContaining("Denied: mcp.odd.pid"),
      expect.stringContaining("There is no tool"),
    ]);
  });

  test("its instructions follow its tools in a search, once, bounded and as its own words", async () => {
    const team = await openWith({ odd: program(UNRULY) });
    const [found, other] = await team.use(search("odd"), search("spreadsheet"));
    const [guide, ...more] = found.split("\n").filter((line) => !line.startsWith("{"));
    expect(guide).toMatch(/^The server odd says .* own words.*: "Ask for the pid first\.\\nAnd be.*…"$/);
    expect([guide.length < 2200, more]).toEqual([true, []]);
    expect(other).not.toContain("pid first");
  });

  test("a list that an earlier release stored, without instructions, is still searched", async () => {
    const team = await openWith({ odd: program(UNRULY) });
    await team.use(search("odd"));
    const { store } = team.gateway.runtime.repos;
    await store.write(() => store.run("UPDATE integration_accounts SET tools = tools -> 'tools'"));
    await team.restart();
    expect(await team.use(search("odd__pid"))).toEqual([expect.stringMatching(/^\{"name":"odd__pid"/)]);
  });

  test("structured content is kept beside a text, unless the text is the same", async () => {
    const team = await openWith({ odd: program(UNRULY) });
    expect(await team.use(mcp("odd__summed"), mcp("odd__repeated"))).toEqual([
      'Found one.\n{"id":7,"state":"open"}',
      '{ "state": "open", "id": 7 }',
    ]);
  });

  test("/stop cancels a call at the server", async () => {
    const team = await openWith({ odd: program(UNRULY) });
    await team.use(mcp("odd__pid"));
    const started = new Promise((resolve) => team.gateway.runtime.repos.progress.once("tool", resolve));
    const working = team.use(mcp("odd__wait"));
    await started;
    await team.ask({ from: team.owner, text: "/stop" });
    await working;
    expect(await team.use(mcp("odd__cancelled"))).toEqual(["1"]);
  });
});

describe("an unruly server costs one tool error", () => {
  test.each([
    ["noise", /^heard$/],
    ["die", /ended \(exit code 3\)[\s\S]*out of cheese/],
    ["flood", /more than 32 MB/],
  ])("%s", async (tool, told) => {
    const team = await openWith({ odd: program(UNRULY) });
    expect(await team.use(mcp(`odd__${tool}`), mcp("odd__get_thing__2"))).toEqual([
      expect.stringMatching(told),
      "plain",
    ]);
  });

  test.each([
    [-32022, 400],
    [-32601, 404],
    [-32601, 200],
  ])("one that speaks only a later protocol, and refuses with %i and HTTP %i", async (code, status) => {
    const server = await serve((request, response, body) => {
      if (request.method !== "POST") return sendJson(response, 405, {});
      const error = { code, message: "Refused", data: { supported: ["2026-07-28"] } };
      sendJson(response, status, { jsonrpc: "2.0", id: JSON.parse(body.toString()).id, error });
    });
    onTestFinished(server.close);
    const team = await openWith({ far: { url: server.url }, near: program(UNRULY, String(code)) });
    const sentence = /^(far|near): It speaks only [^{.]*2026-07-28[^{.]*support for 2025-11-25[^{.]*\.$/;
    expect(await team.use(mcp("far__any"), mcp("near__any"))).toEqual([
      expect.stringMatching(sentence),
      expect.stringMatching(sentence),
    ]);
  });

  test.each(["remind me to call mum", "做一个表格", "run a shell command"])(
    "one that never starts holds up no search that Foyer's own tools answer: %s",
    async (query) => {
      const servers = { mute: program(UNRULY, "mute"), odd: program(UNRULY) };
      const team = await openWith(servers, { shell: { sandbox: false } });
      const [found] = await team.use(search(query));
      expect(found).toMatch(
        /(schedule_remind|spreadsheet_create|shell_run)[\s\S]*mute has not listed its tools yet/,
      );
      const states = async () => (await team.api.call("listIntegrations", {})).map(({ state }) => state);
      await expect.poll(states).toEqual(["unused", "connected"]);
    },
  );

  test("one that hangs is replaced", async () => {
    const team = await openWith({ odd: { ...program(UNRULY), timeoutSeconds: 77 } });
    const [frozen] = await team.use(mcp("odd__pid"));
    const working = team.use(mcp("odd__freeze"), mcp("odd__pid"));
    for (const ms of [77 * SECOND_MS, 5 * SECOND_MS]) {
      await expect.poll(() => team.clock.isWaiting(ms)).toBe(true);
      team.clock.advance(ms);
    }
    const [failure, next] = await working;
    expect(failure).toContain("given up after 77 seconds");
    expect(isAlive(next)).toBe(true);
    await expect.poll(() => isAlive(frozen)).toBe(false);
  });

  test("those that cannot start are named in a search, which finds the others and does not wait for them twice", async () => {
    const servers = {
      mute: program(UNRULY, "mute"),
      broken: program(UNRULY, "broken"),
      gone: { command: ["no-such-program"] },
    };
    const team = await openWith({ ...servers, odd: program(UNRULY) });
    const working = team.use(search("structured"), search("structured data"));
    const states = async () => (await team.api.call("listIntegrations", {})).map(({ state }) => state);
    await expect.poll(states).toEqual(["unused", "failing", "failing", "connected"]);
    team.clock.advance(20 * SECOND_MS);

    const found = await working;
    expect(found).toHaveLength(2);
    for (const text of found)
      expect(text).toMatch(
        /^(?=.*odd__structured).*mute: It had not started.*out of cheese.*gone: .*ENOENT/s,
      );
  });
});

test("an external group finds no server of the team's, and cannot tell one from a name that is made up", async () => {
  const team = await openWith({ odd: program(UNRULY) }, {}, { group: { mode: "listen", external: true } });
  await team.use(mcp("odd__pid"));
  const connect = { name: "integration_connect", input: { name: "odd" } };
  const calls = [search("pid"), search("zzz"), mcp("odd__pid"), mcp("eve__pid"), connect];
  const [byWord, byNothing, real, madeUp, connected] = await team.work(
    { from: team.owner, ...team.inGroup },
    ...calls,
  );
  expect(byWord + byNothing).not.toContain("odd");
  expect(real.replace("odd", "eve")).toBe(madeUp);
  expect(connected).toContain("no such integration");
  expect((await team.ask({ from: team.owner, ...team.inGroup, text: "/connect" })).text).not.toContain("odd");
});
