import { expect, test } from "vitest";
import { openTracker } from "../support/signing-in.ts";
import { openWorkshop } from "../support/workshop.ts";

const WRITE = { allow: "files.write", who: "member" };

test("the preview of a revocation says what the other rules make of its calls", async () => {
  const team = await openWorkshop();
  const [max, crew] = [team.address(team.member.id), team.address(team.group)];
  const cases = [
    ["asked", WRITE, { allow: "files.read" }],
    ["asked", { ...WRITE, who: max }, { ...WRITE, who: "owner" }],
    ["asked", WRITE, { ...WRITE, until: "2020-01-01" }],
    ["allowed", { ...WRITE, who: max }, { allow: "files.*", who: "member" }],
    ["allowed", { deny: "files.write", who: max }, WRITE],
    ["partly_allowed", WRITE, { ...WRITE, who: max }],
    ["partly_allowed", { ...WRITE, who: max }, { allow: "files.write", where: crew }],
    ["partly_allowed", { allow: "files.*" }, WRITE],
    ["denied", WRITE, { deny: "files.*" }],
    ["denied", { deny: "files.write", who: "guest" }, { deny: "files.write", who: "member" }],
  ];
  for (const [outcome, ...permissions] of cases) {
    await team.reconfigure({ permissions });
    const [{ id }] = await team.api.call("listRules", {});
    expect(await team.api.call("previewRevocation", { id }), JSON.stringify(permissions)).toEqual({
      outcome,
    });
  }
});

test("a checklist shows a denial, and a hand-written rule that unticking leaves", async () => {
  const team = await openTracker({ config: { permissions: [] } });
  await team.ask({ from: team.owner, text: "!connect tracker" });
  await team.signIn(team.owner, "olga");
  const whoami = (tools) => tools.find(({ name }) => name === "whoami");

  await team.reconfigure({ permissions: [{ allow: "mcp.*" }, { deny: "mcp.tracker.whoami" }] });
  expect(whoami(await team.api.call("listIntegrationTools", { id: "tracker" }))).toMatchObject({
    allowed: false,
    denied: true,
  });

  await team.reconfigure({ permissions: [{ allow: "mcp.tracker.whoami", who: "owner" }] });
  expect(whoami(await team.api.call("allowIntegrationTools", { id: "tracker", allowed: [] }))).toMatchObject({
    allowed: false,
    exceptions: [{ effect: "allow", who: "owner", removable: false }],
  });
  expect((await team.ask({ from: team.owner, text: "!connect tracker allow none" })).text).toContain(
    "for some people",
  );
});
