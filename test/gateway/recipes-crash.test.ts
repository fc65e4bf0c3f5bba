import { existsSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { FoyerClient } from "../../desktop-lite/client/client.ts";
import { readToken } from "../../gateway/config/home.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { CLI, launch } from "../support/process.ts";
import { install, KIT, KIT_FILES, recipeOf, SECRET, setupOf } from "../support/recipes.ts";
import { openTeam } from "../support/team.ts";

const KILLER = new URL("../fakes/killed-after.mjs", import.meta.url).href;

test.each([
  ["installing", "skills/report"],
  ["installing", "AGENTS.md"],
  ["installing", ".env"],
  ["installing", "foyer.yaml"],
  ["removing", "foyer.yaml"],
  ["removing", ".previous/report"],
])(
  "killed while %s, just after %s was written, Foyer starts without any of the recipe",
  async (doing, path) => {
    const team = await openTeam(startTelegram);
    const { home } = team;
    const order = { source: recipeOf(KIT, KIT_FILES), inputs: { to: team.address(team.group), key: SECRET } };
    const before = await setupOf(home, team.api);
    if (doing === "removing") await install(team.api, order);
    await team.stop();

    const doomed = launch(CLI, ["start"], {
      FOYER_HOME: home.root,
      NODE_OPTIONS: `--import=${KILLER}`,
      KILLED_AFTER: path,
    });
    onTestFinished(() => doomed.end().then(() => {}));
    await expect.poll(() => existsSync(home.url)).toBe(true);
    const api = new FoyerClient({ url: readFileSync(home.url, "utf8").trim(), token: readToken(home) });
    const request = doing === "removing" ? api.call("removeRecipe", { name: "kit" }) : install(api, order);
    await expect(request).rejects.toThrow("fetch failed");
    expect(await doomed.exited).toBe(null);

    await team.start();
    expect(await setupOf(home, team.api)).toEqual(before);
    expect(team.gateway.status().warnings[0].text).toContain("the recipe kit, so that is now removed");
    expect(await install(team.api, order)).toMatchObject({ state: "installed" });
  },
);
