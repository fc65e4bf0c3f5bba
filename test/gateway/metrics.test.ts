import { expect, test } from "vitest";
import { FoyerClient } from "../../desktop-lite/client/client.ts";
import { readToken } from "../../gateway/config/home.ts";
import { gauge } from "../../gateway/operations/monitoring/metrics-format.ts";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { gate, openTeam } from "../support/team.ts";
import { openWorkshop } from "../support/workshop.ts";

function scrape(team, token = readToken(team.home)): Promise<Response> {
  return fetch(`${team.gateway.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
}

async function figures(team): Promise<Record<string, number>> {
  const lines = (await (await scrape(team)).text()).trimEnd().split("\n");
  const samples = lines
    .filter((line) => !line.startsWith("#"))
    .map((line) => /^(\w+(?:\{.+\})?) (\S+)$/.exec(line));
  return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
}

test("it takes the owner's token or one made for it, which can do nothing else", async () => {
  const team = await openWorkshop();
  const secretOf = async (name: string, scopes: string[], who?: string) =>
    (await team.api.call("createToken", { name, scopes, who })).secret;
  const scraper = await secretOf("prometheus", ["metrics.read"]);
  const others = [
    await secretOf("notes", ["memory.*"]),
    await secretOf("max", ["*"], team.address(team.member.id)),
  ];

  const answers = await Promise.all(
    [undefined, scraper, ...others, "wrong"].map((token) => scrape(team, token)),
  );
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 403, 403, 401]);
  expect(answers[1].headers.get("content-type")).toBe("text/plain; version=0.0.4; charset=utf-8");

  const api = new FoyerClient({ url: team.gateway.url, token: scraper });
  await expect(api.call("run", { instruction: "hi" })).rejects.toThrow("for /metrics alone");
  await team.api.call("revokeToken", { name: "prometheus" });
  expect((await scrape(team, scraper)).status).toBe(401);
});

test("turns, tokens and cost are counted once, however often they are scraped, and name nobody", async () => {
  const team = await openTeam(startTelegram, { model: { price: { input: 0, output: 1000 } } });
  expect(await figures(team)).toMatchObject({ 'foyer_output_tokens_total{model="main"}': 0 });
  await team.ask({ from: team.member, text: "hi" });
  await figures(team);
  await team.ask({ from: team.member, chat: team.group, mention: true, text: "hi" });
  team.model.script = () => ({ status: 401, error: "No." });
  await team.ask({ from: team.member, text: "hi" });

  const all = await figures(team);
  expect(all).toMatchObject({
    foyer_healthy: 1,
    'foyer_turns_total{outcome="done"}': 2,
    'foyer_turns_total{outcome="failed"}': 1,
    'foyer_turn_duration_seconds_bucket{le="900"}': 3,
    foyer_turn_duration_seconds_count: 3,
    'foyer_output_tokens_total{model="main"}': 14,
    'foyer_cost_usd_total{model="main"}': expect.closeTo(0.014, 6),
    'foyer_channel_state{channel="telegram",type="telegram",state="connected"}': 1,
    'foyer_channel_state{channel="telegram",type="telegram",state="stopped"}': 0,
  });
  expect(all.process_resident_memory_bytes).toBeGreaterThan(1e6);
  expect(Object.values(all).filter((value) => !(value >= 0))).toEqual([]);
  expect(Object.keys(all).join()).not.toMatch(new RegExp(`Max|Crew|${team.member.id}|${team.group}`));
});

test("it shows what waits, and for how long", async () => {
  const team = await openWorkshop();
  team.model.script = () => ({ calls: [{ name: "file_write", input: { path: "a.md", content: "a" } }] });
  await team.ask({ from: team.member, text: "write" });

  const answer = gate();
  team.model.script = () => answer.opened.then(() => "Done.");
  team.platform.onSend = () => ({ status: 502 });
  await team.tell({ from: team.owner, text: "first" });
  await expect.poll(() => team.model.open).toBe(1);
  await team.tell({ from: team.owner, text: "second" });
  await team.tell({ from: team.member, text: "!status" });
  await expect.poll(() => team.gateway.status().waiting).toHaveLength(1);
  team.clock.advance(MINUTE_MS);

  const all = await figures(team);
  expect(all).toMatchObject({
    foyer_approvals_pending: 1,
    'foyer_turns_open{state="running"}': 1,
    'foyer_turns_open{state="queued"}': 1,
    'foyer_outbox_messages{state="waiting"}': 1,
    'foyer_outbox_messages{state="undelivered"}': 0,
  });
  expect(Math.min(all.foyer_queue_oldest_seconds, all.foyer_outbox_oldest_seconds)).toBeGreaterThanOrEqual(
    60,
  );
  answer.open();
});

test("a label's text stays text", () => {
  expect(gauge("a", "Help.", [{ labels: { model: 'x"\\\n' }, value: 1 }])).toBe(
    '# HELP a Help.\n# TYPE a gauge\na{model="x\\"\\\\\\n"} 1\n',
  );
});
