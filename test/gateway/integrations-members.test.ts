import { expect, test } from "vitest";
import type { FoyerClient } from "../../desktop-lite/client/client.ts";
import { signedIn } from "../support/devices.ts";
import { mcp } from "../support/integrations.ts";
import { openTracker, WHOAMI } from "../support/signing-in.ts";
import { issue } from "../support/tokens.ts";

const id = "tracker";
const FORBIDDEN = { status: 403 };

async function addressFor(team, api: FoyerClient, account: string): Promise<string> {
  return team.authority.signIn((await api.call("connectIntegration", { id })).link, account);
}

test("a member sees the team's integration without its settings, and can change nothing of it", async () => {
  const team = await openTracker();
  const max = await signedIn(team, team.member);
  await expect(
    team.api.call("finishSignIn", { address: await addressFor(team, team.api, "nobody") }),
  ).rejects.toThrow();
  expect(await team.api.call("listIntegrations", {})).toMatchObject([
    { sign_in_problem: expect.any(String) },
  ]);
  expect(await max.call("listIntegrations", {})).toMatchObject([
    { id, state: "needs_sign_in", host: null, sign_in_problem: null, may_connect: false },
  ]);

  const address = await addressFor(team, team.api, "olga");
  await expect(max.call("finishSignIn", { address })).rejects.toThrow("no open sign-in of yours");
  await team.api.call("finishSignIn", { address });
  const names = [
    "connectIntegration",
    "disconnectIntegration",
    "listIntegrationTools",
    "putIntegration",
    "removeIntegration",
  ];
  for (const name of names as "putIntegration"[])
    await expect(max.call(name, { id }), name).rejects.toMatchObject(FORBIDDEN);
  await expect(max.call("allowIntegrationTools", { id, allowed: [] })).rejects.toMatchObject(FORBIDDEN);

  const { api: program } = await issue(team, ["*"]);
  await expect(program.call("listIntegrations", {})).rejects.toMatchObject(FORBIDDEN);
});

test("a server that a rule denies to a member does not exist for them", async () => {
  const permissions = [{ deny: "mcp.tracker.*", who: "member" }];
  const team = await openTracker({ server: { personal: true }, config: { permissions } });
  const max = await signedIn(team, team.member);
  expect(await max.call("listIntegrations", {})).toEqual([]);
  await expect(max.call("connectIntegration", { id })).rejects.toMatchObject({ status: 404 });
});

test("each person who signs in acts on their own personal connection, and on nobody else's", async () => {
  const team = await openTracker({ server: { personal: true }, config: { permissions: [] } });
  const [olga, max] = [await signedIn(team, team.owner), await signedIn(team, team.member)];
  const hers = await addressFor(team, olga, "olga");
  await expect(max.call("finishSignIn", { address: hers })).rejects.toThrow("no open sign-in of yours");
  await olga.call("finishSignIn", { address: hers });
  expect(await max.call("listIntegrations", {})).toMatchObject([
    { state: "needs_sign_in", account_id: null, people: [] },
  ]);
  expect(await team.api.call("listIntegrations", {})).toMatchObject([
    { state: "needs_sign_in", people: [{ name: "Olga" }] },
  ]);

  await max.call("finishSignIn", { address: await addressFor(team, max, "max") });
  await max.call("allowIntegrationTools", { id, allowed: ["whoami"] });
  expect(await team.work({ from: team.member }, WHOAMI)).toEqual(["You are max."]);
  expect((await olga.call("listIntegrationTools", { id })).filter(({ allowed }) => allowed)).toEqual([]);

  const person = team.address(team.owner.id);
  await expect(max.call("disconnectIntegration", { id, person })).rejects.toMatchObject(FORBIDDEN);
  expect(await max.call("disconnectIntegration", { id })).toMatchObject({ state: "needs_sign_in" });
  expect(await olga.call("listIntegrations", {})).toMatchObject([{ state: "connected" }]);
});

test("an asker in the companion is told to connect it there, and their turn then goes on", async () => {
  const team = await openTracker({ server: { personal: true } });
  const max = await signedIn(team, team.member);
  team.model.script = ({ question }) => (question.endsWith("Who am I?") ? { calls: [WHOAMI] } : "Done.");
  expect(JSON.stringify(await max.call("run", { instruction: "Who am I?" }))).toContain(
    "You can connect it here",
  );
  await max.call("finishSignIn", { address: await addressFor(team, max, "max") });
  await expect.poll(team.continued).toContain("You are max.");
});

test("a call that needs more than the account was granted shows as wanting a sign-in, which is then the wider one", async () => {
  const team = await openTracker();
  await team.connect(team.owner, "olga");
  await team.work({ from: team.member }, mcp("tracker__create_issue"));
  expect(await team.api.call("listIntegrations", {})).toMatchObject([{ state: "needs_sign_in" }]);

  const address = await addressFor(team, team.api, "olga");
  expect(await team.api.call("finishSignIn", { address })).toMatchObject({ state: "connected" });
  await expect.poll(() => team.service.issues).toEqual(["olga"]);
});

test("an owner who signs in from a chat cannot export the terminal's conversations", async () => {
  const team = await openTracker();
  await team.api.call("run", { instruction: "Plan my holiday", session_id: "mine" });
  const olga = await signedIn(team, team.owner);
  const order = { name: "plan", session_id: "mine" };
  await expect(olga.call("exportRecipe", order)).rejects.toMatchObject({ status: 404 });

  await olga.call("run", { instruction: "Count the stock", session_id: "mine" });
  const { files } = await olga.call("exportRecipe", order);
  expect(atob(files[0].data)).toContain("Count the stock");
});

test("`!connect` does not list a server that a rule denies to a member", async () => {
  const team = await openTracker({ config: { permissions: [{ deny: "mcp.tracker.*", who: "member" }] } });
  const listFor = async (from) => (await team.ask({ from, text: "!connect" })).text;
  expect(await listFor(team.owner)).toContain("tracker");
  expect(await listFor(team.member)).not.toContain("tracker");
});

test("an owner who signs in is told of the integrations, with the state of their own connection", async () => {
  const team = await openTracker({ server: { personal: true } });
  const olga = await signedIn(team, team.owner);
  await olga.call("finishSignIn", { address: await addressFor(team, olga, "olga") });
  const stateFor = async (api) =>
    (await api.call("listCapabilities", {})).find((each) => each.id === id)?.state;
  expect([await stateFor(olga), await stateFor(team.api)]).toEqual(["connected", "needs_sign_in"]);
});
