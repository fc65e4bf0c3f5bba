import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { readToken } from "../../gateway/config/home.ts";
import { sendJson, serve } from "../fakes/http.ts";
import { scratchHome } from "../support/home.ts";
import { mcp, program, UNRULY } from "../support/integrations.ts";
import { CLI, launch, runFoyer } from "../support/process.ts";
import { openTracker, WHOAMI } from "../support/signing-in.ts";
import { openWorkshop } from "../support/workshop.ts";

/** The command with its input left open, and the link that it prints. */
async function untilLink(args: string[], env: Record<string, string>) {
  const cli = launch(CLI, args, env, null);
  onTestFinished(async () => void (await cli.end()));
  return { cli, link: (await cli.printed(/^http\S+\n/m, "stderr"))[0].trim() };
}

describe("foyer connect", () => {
  test("on another computer, its listener passes the code on, and the parked turn goes on", async () => {
    const team = await openTracker();
    await team.work({ from: team.member }, WHOAMI);
    const laptop = scratchHome();
    onTestFinished(laptop.remove);
    const { cli, link } = await untilLink(
      ["connect", "tracker", "--server", team.gateway.url, "--port", "0"],
      {
        HOME: laptop.root,
        FOYER_TOKEN: readToken(team.home),
      },
    );
    const address = await team.authority.signIn(link, "olga");
    expect((await fetch(address.replace(/state=foyer.{8}/, "state=foyer00000000"))).status).toBe(400);
    expect(await (await fetch(address)).text()).toContain("Connected");
    expect([await cli.exited, cli.stdout]).toEqual([
      0,
      expect.stringContaining("tracker is connected, with 3 tools"),
    ]);
    await expect.poll(team.continued).toContain("You are olga.");
  });

  test("over SSH, the final address is pasted, also to switch accounts", async () => {
    const team = await openTracker();
    await team.connect(team.owner, "olga");
    const { cli, link } = await untilLink(["connect", "Tracker", "--switch", "--port", "0"], {
      FOYER_HOME: team.home.root,
    });
    cli.child.stdin.write(`localhost\n${await team.authority.signIn(link, "office")}\n`);
    expect([await cli.exited, cli.stderr]).toEqual([0, expect.stringContaining("not the whole address")]);
    expect(await team.work({ from: team.member }, WHOAMI)).toEqual(["You are office."]);

    await runFoyer(team.home, ["integrations", "disconnect", "tracker"]);
    expect((await runFoyer(team.home, ["integrations"])).stdout).toMatch(/^tracker .* needs sign-in/);
  });

  test("a token that is refused is said so, and asked for anew", async () => {
    const team = await openTracker({ config: { mcp: {} } });
    team.service.keys = { "right-token": "olga" };
    await runFoyer(team.home, [
      "integrations",
      "add",
      "tracker",
      "--url",
      team.service.url,
      "--header",
      "Authorization: Bearer wrong-token",
    ]);
    expect(await runFoyer(team.home, ["connect", "tracker"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("does not accept its token"),
    });
    expect(await runFoyer(team.home, ["connect", "tracker"], "right-token\n")).toMatchObject({ code: 0 });
    expect(readFileSync(team.home.config, "utf8")).not.toContain("-token");
    expect(await team.work({ from: team.member }, WHOAMI)).toEqual(["You are olga."]);
  });
});

test("foyer integrations adds a program, chooses its tools and removes it", async () => {
  const team = await openWorkshop();
  const run = (...words: string[]) => runFoyer(team.home, ["integrations", ...words]);
  await run("add", "odd", "--env", "API_KEY=a secret # value", "--", ...program(UNRULY, "1").command);
  expect((await run("tools", "odd", "--allow", "pid,filler_0")).stdout).toMatch(/^filler_0 +allowed/m);
  expect(team.gateway.context.config.current.mcp[0].reach).toMatchObject({
    env: { API_KEY: "a secret # value" },
  });
  expect(await team.work({ from: team.member }, mcp("odd__filler_0"))).toEqual(["0"]);

  expect(await run("add", "two__parts", "--", "x")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("The name must"),
  });
  expect((await run("catalogue", "gmail")).stdout).toMatch(
    /your own OAuth app[\s\S]*localhost:47321\/auth\/callback/,
  );
  await run("remove", "odd");
  expect(readFileSync(team.home.config, "utf8") + readFileSync(team.home.env, "utf8")).not.toMatch(
    /odd|secret #/i,
  );
});

test("setup obtains OpenRouter's key for the code that its page shows", async () => {
  let challenge: string;
  const openRouter = await serve((request, response, body) => {
    const { code, code_verifier, code_challenge_method } = JSON.parse(body.toString());
    const isProven = createHash("sha256").update(code_verifier).digest("base64url") === challenge;
    const isRight =
      request.url === "/api/v1/auth/keys" && code === "shown" && code_challenge_method === "S256";
    sendJson(response, isRight && isProven ? 200 : 403, isRight && isProven ? { key: "sk-or-granted" } : {});
  });
  const home = scratchHome({});
  onTestFinished(() => openRouter.close().then(home.remove));

  const flags = [
    "--preset",
    "openrouter",
    "--base-url",
    `${openRouter.url}/api/v1`,
    "--model",
    "a/b",
    "--no-check",
  ];
  for (const [code, exit] of [
    ["mistyped", 1],
    [" shown ", 0],
  ]) {
    const { cli, link } = await untilLink(["setup", "--sign-in", ...flags], { FOYER_HOME: home.root });
    expect(link).toContain(`${openRouter.url}/auth?`);
    challenge = new URL(link).searchParams.get("code_challenge");
    cli.child.stdin.end(`${code}\n`);
    expect(await cli.exited, cli.stderr).toBe(exit);
  }
  expect(readFileSync(home.env, "utf8")).toContain("=sk-or-granted");
});
