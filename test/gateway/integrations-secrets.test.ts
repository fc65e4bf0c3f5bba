// Every value of a server's `env` and `headers` is a secret, unless it is marked plain.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { install, recipeOf, ref } from "../support/recipes.ts";
import { openWorkshop } from "../support/workshop.ts";

const SECRETS = { DB_PASS: "hidden-one", SMTP_PWD: "hidden-two", ANY_NAME: "/hidden+three" };

async function exported(team): Promise<string> {
  const { files } = await team.api.call("exportRecipe", { name: "ours" });
  return files.map(({ data }) => Buffer.from(data, "base64")).join();
}

test("Foyer writes them to .env, and only the plain ones to foyer.yaml and to a recipe", async () => {
  const team = await openWorkshop();
  const env = { ...SECRETS, PIN: "hid4", REGION: "eu-central-1" };
  await team.api.call("putIntegration", { id: "db", command: ["db"], env, plain: ["REGION"] });
  await team.api.call("putIntegration", { id: "db", env: { REGION: "eu-central-2" } });
  await team.api.call("putIntegration", {
    id: "crm",
    url: "http://127.0.0.1/mcp",
    headers: { "X-Who": "hidden-four" },
  });

  for (const text of [readFileSync(team.home.config, "utf8"), await exported(team)]) {
    expect(text).not.toMatch(/hidden|hid4/);
    expect(text).toContain("eu-central-2");
  }
  expect(team.gateway.context.config.current.mcp[0].reach.env).toEqual({ ...env, REGION: "eu-central-2" });
  await expect(team.api.call("putIntegration", { id: "db", plain: ["REGOIN"] })).rejects.toThrow("REGOIN");
});

test("those that were written into foyer.yaml stay out of recipes and answers, which keep their ordinary words", async () => {
  const team = await openWorkshop();
  const harmless = {
    DEBUG: "1",
    ON: "true",
    DIR: team.home.root,
    NODE_ENV: "production",
    AT: "https://example.com/api",
  };
  const env = { ...SECRETS, ...harmless, PIN: "hid4", REGION: "eu-central-1" };
  await team.reconfigure({
    mcp: { db: { command: ["db"], env, plain: ["REGION"] } },
    models: {
      main: {
        ...team.model.settings(),
        headers: { "X-Org": "hidden-org", "X-Title": "Our helper" },
        plain: ["x-title"],
      },
    },
  });
  expect(await exported(team)).not.toMatch(/hidden|hid4/);

  const readable = [...Object.values(harmless), "eu-central-1", "Our helper"].join(" ");
  expect(team.gateway.runtime.redact(`${Object.values(SECRETS).join(" ")} hidden-org ${readable}`)).toBe(
    `${"[secret] ".repeat(4)}${readable}`,
  );
});

test("a recipe's text input that goes only there is kept as a secret", async () => {
  const team = await openWorkshop();
  const recipe = {
    inputs: { pass: { type: "text" }, region: { type: "text" } },
    mcp: { db: { command: ["db"], env: { DB_PASS: ref("pass"), REGION: ref("region") }, plain: ["REGION"] } },
  };
  await install(team.api, { source: recipeOf(recipe), inputs: { pass: "hidden-one", region: "eu-1" } });
  expect(readFileSync(team.home.config, "utf8")).not.toContain("hidden");
  expect(readFileSync(team.home.config, "utf8")).toContain("eu-1");
  expect(team.gateway.context.config.current.mcp[0].reach.env.DB_PASS).toBe("hidden-one");
});
