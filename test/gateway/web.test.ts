import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../fakes/model/index.ts";
import { startSearch } from "../fakes/search.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { scratchHome } from "../support/home.ts";
import { CLI, launch } from "../support/process.ts";
import { call } from "../support/workshop.ts";

test("the built program searches and reads a page, whose code it loads only then", async () => {
  const [telegram, model, search] = await Promise.all([startTelegram(), startModel(), startSearch()]);
  const from = telegram.user("Olga");
  const home = scratchHome({
    models: { main: model.settings() },
    channels: { telegram: { ...telegram.settings, owners: [from.id], streaming: false } },
    web: { privateHosts: ["127.0.0.1"], search: { provider: "searxng", url: search.url } },
    permissions: [{ allow: "web.*" }],
  });
  const foyer = launch(CLI, ["start"], { FOYER_HOME: home.root, HOME: home.root, PATH: "/usr/bin:/bin" });
  onTestFinished(async () => {
    await foyer.end();
    await Promise.all([telegram.close(), model.close(), search.close()]);
    home.remove();
  });
  const calls = [call("web_search", { query: "soup" }), call("web_fetch", { url: `${search.url}/result/1` })];
  model.script = ({ results }) => (results.length === 0 ? { calls } : "Done.");

  const answer = telegram.next(telegram.direct(from));
  telegram.say({ from, text: "What is for lunch?" });
  await answer;
  const [found, page] = model.requests.at(-1).results;
  expect(found).toContain("Result 1 for soup");
  expect(page).toBe("# Page 1");
});
