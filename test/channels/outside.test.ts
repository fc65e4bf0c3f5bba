import { EventEmitter, once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startModel } from "../fakes/model/index.ts";
import { configFileOf, scratchHome } from "../support/home.ts";
import { foyer } from "../support/process.ts";

const page = readFileSync("docs/channels/your-own.md", "utf8");
const [example, settings] = ["js", "yaml"].map(
  (language) => page.split(`\`\`\`${language}\n`)[1].split("```")[0],
);

/** The imaginary chat server of the example. */
async function startPigeon(key: string) {
  const news = new EventEmitter();
  const inbox = [];
  const sent = [];
  const server = createServer(async (request, response) => {
    const query = new URL(request.url, "http://pigeon").searchParams;
    if (request.headers.authorization !== key) return response.writeHead(401).end();
    if (request.method === "POST")
      return response.end(`{"id":${sent.push(JSON.parse(await text(request)))}}`);

    const after = Number(query.get("after"));
    if (inbox.length <= after && query.get("wait") !== "0") await once(news, "message");
    response.end(JSON.stringify(inbox.slice(after)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    sent,
    say(user: string, text: string) {
      inbox.push({ id: inbox.length + 1, user, text, at: Date.now() });
      news.emit("message");
    },
  };
}

test("the documented example answers, splits a long reply, and goes on after a restart", async () => {
  const [pigeon, model] = await Promise.all([startPigeon("pigeon-secret"), startModel()]);
  const channel = { ...parse(settings).channels.pigeon, url: pigeon.url };
  const home = scratchHome({ models: { main: model.settings() }, channels: { pigeon: channel } });
  writeFileSync(join(home.root, "pigeon.mjs"), example);
  writeFileSync(home.env, "PIGEON_KEY=pigeon-secret\n");
  let running = foyer(home, ["start"]);
  onTestFinished(async () => {
    await Promise.all([running.end(), model.close()]);
    home.remove();
  });

  pigeon.say("ann", "**hi**");
  await expect.poll(() => pigeon.sent).toMatchObject([{ to: "ann", text: "You said: hi" }]);
  await running.end();

  pigeon.say("ann", "word ".repeat(150));
  running = foyer(home, ["start"]);
  await expect.poll(() => pigeon.sent.flatMap(({ text }) => text.match(/word/g) ?? [])).toHaveLength(150);
  expect([pigeon.sent.length, model.requests.length]).toEqual([3, 2]);
  expect(running.stderr).not.toContain("Warning");
});

test.each([
  ["missing.mjs", undefined, "names no file"],
  ["broken.mjs", "export default (", "cannot be loaded"],
  ["object.mjs", "export default {}", "must be a function"],
  [
    "half.mjs",
    'export default () => ({ title: "Half", steps: [], open() {} })',
    "settings, id, credentials, check",
  ],
  ["workspaces/default/files/shared/planted.mjs", "throw new Error('ran')", "lies in a workspace"],
])("the module %s is refused with its line and the cause", (module, source, cause) => {
  const home = scratchHome({ channels: { mine: { module } } });
  onTestFinished(home.remove);
  mkdirSync(join(home.root, "workspaces/default/files/shared"), { recursive: true });
  if (source) writeFileSync(join(home.root, module), source);
  expect(() => configFileOf(home, {}).load()).toThrow(
    new RegExp(`foyer.yaml:5: channels.mine.module: .*${cause}`),
  );
});
