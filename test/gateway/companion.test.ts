import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FoyerClient, signIn } from "../../desktop-lite/client/client.ts";
import { readToken } from "../../gateway/config/home.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../runtime/core/clock.ts";
import { codeFor, signedIn } from "../support/devices.ts";
import { needsProgram } from "../support/sandbox.ts";
import { openOffice } from "../support/schedules.ts";
import { call, openWorkshop, write } from "../support/workshop.ts";

/** `fetch` lets nobody set Host. */
function send(url: string, { body, ...options }: Record<string, unknown> = {}) {
  return new Promise<{ status: number; headers: object; text: string }>((resolve, reject) => {
    const request = url.startsWith("https") ? secureRequest : plainRequest;
    request(url, { agent: false, ...options }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on("error", reject)
      .end(body);
  });
}

async function guess(team, code: string, headers = {}): Promise<number> {
  const options = {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ code }),
  };
  return (await send(`${team.gateway.url}/auth/sign-in`, options)).status;
}

test("a code works once and for ten minutes, is no token itself, and is given in no group", async () => {
  const team = await openWorkshop();
  const [code, late] = [await codeFor(team), await codeFor(team)];
  const asToken = new FoyerClient({ url: team.gateway.url, token: code.replaceAll("-", "") });
  await expect(asToken.call("whoAmI", {})).rejects.toMatchObject({ status: 401 });

  expect((await Promise.all([guess(team, code), guess(team, code)])).sort()).toEqual([200, 400]);
  team.clock.advance(10 * MINUTE_MS);
  expect(await guess(team, late)).toBe(400);
  expect((await team.ask({ from: team.owner, ...team.inGroup, text: "!open" })).text).toBe(
    "Send that to me in a direct chat.",
  );
});

test("a sign-in lasts across a restart while it is used, and ends after thirty days without", async () => {
  const team = await openWorkshop();
  const token = await signIn({ url: team.gateway.url }, { code: await codeFor(team), device: "Laptop" });
  const ask = () => new FoyerClient({ url: team.gateway.url, token }).call("whoAmI", {});

  for (let month = 0; month < 2; month++) {
    team.clock.advance(29 * DAY_MS);
    expect(await ask()).toMatchObject({ address: "local:owner", is_owner: true });
    await team.restart();
  }
  team.clock.advance(30 * DAY_MS);
  await expect(ask()).rejects.toMatchObject({ status: 401 });
  expect(readFileSync(join(team.home.root, "foyer.db"), "latin1")).not.toContain(token);
});

test.each([
  { trustedProxies: [], other: 429 },
  { trustedProxies: ["127.0.0.0/8"], other: 200 },
])(
  "guesses are throttled by address, which only a trusted proxy can name: $trustedProxies",
  async ({ trustedProxies, other }) => {
    const team = await openWorkshop({ server: { port: 0, trustedProxies } });
    const from = (address) => ({ "x-forwarded-for": address });
    const [code, second] = [await codeFor(team), await codeFor(team)];

    const answers = await Promise.all(
      Array.from({ length: 15 }, () => guess(team, "WRONG", from("192.0.2.1"))),
    );
    expect(answers.filter((status) => status === 400)).toHaveLength(10);
    expect(await guess(team, code, from("192.0.2.1"))).toBe(429);
    expect(await guess(team, second, from("192.0.2.2"))).toBe(other);
    team.clock.advance(5 * MINUTE_MS);
    expect(await guess(team, code, from("192.0.2.1"))).toBe(200);
  },
);

test("another site's page, and a name that is not Foyer's, are refused even with a token", async () => {
  const server = { port: 0, allowedHosts: ["nas.home.arpa"], publicUrl: "https://foyer.example" };
  const team = await openWorkshop({ server });
  const authorization = `Bearer ${readToken(team.home)}`;
  const statusOf = async (headers, path = "/api/v1/me") =>
    (await send(team.gateway.url + path, { headers: { authorization, ...headers } })).status;

  for (const host of ["localhost:9000", "[::1]:8080", "192.168.1.5", "NAS.home.arpa:8080", "foyer.example"])
    expect(await statusOf({ host, origin: new URL(`http://${host}`).origin }), host).toBe(200);
  expect(await statusOf({ origin: "https://foyer.example" })).toBe(200);
  for (const origin of ["https://other.example", "http://127.0.0.1:1", "null"])
    expect(await statusOf({ origin }), origin).toBe(403);
  for (const path of ["/api/v1/me", "/"])
    expect(await statusOf({ host: "rebound.example" }, path), path).toBe(403);
  expect(await statusOf({ host: "rebound.example", "x-forwarded-host": "localhost" })).toBe(403);
  expect(await guess(team, await codeFor(team), { origin: "https://other.example" })).toBe(403);
  expect(await statusOf({ authorization: "" })).toBe(401);
});

test("the page has a strict policy, and no path leads out of its folder", async () => {
  const team = await openWorkshop();
  const { headers, text } = await send(team.gateway.url);
  expect(text).toContain("<title>Foyer</title>");
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
  expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|https?:/);
  for (const name of ["..%2Findex.html", "none.js"])
    expect((await send(`${team.gateway.url}/assets/${name}`)).status).toBe(404);
});

test("it listens with the owner's certificate, and takes a renewed one without a restart", async (context) => {
  const openssl = needsProgram(context, "openssl");
  const team = await openWorkshop();
  function issue(): Buffer {
    const subject = ["-subj", "/CN=nas.home.arpa", "-addext", "subjectAltName=DNS:nas.home.arpa"];
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"];
    execFileSync(openssl, ["req", "-x509", ...key, ...subject, "-out", "cert.pem"], {
      cwd: team.home.root,
      stdio: "ignore",
    });
    return readFileSync(join(team.home.root, "cert.pem"));
  }
  const fetchTrusting = (ca) =>
    send(`https://127.0.0.1:${team.gateway.tlsPort}/`, { ca, headers: { host: "nas.home.arpa" } });

  const first = issue();
  const tls = { cert: "cert.pem", key: "key.pem", host: "127.0.0.1", port: 0 };
  team.home.configure({ ...team.config, server: { port: 0, tls, allowedHosts: "nas.home.arpa" } });
  await team.restart();
  expect((await fetchTrusting(first)).status).toBe(200);

  const renewed = issue();
  team.clock.advance(HOUR_MS);
  expect((await fetchTrusting(renewed)).status).toBe(200);

  writeFileSync(join(team.home.root, "cert.pem"), first);
  team.clock.advance(HOUR_MS);
  expect((await fetchTrusting(renewed)).status).toBe(200);
  expect(team.gateway.status().warnings.at(-1).text).toMatch(/must be PEM files that belong together/);
});

test("a member is refused on every route that is for owners, and a named token on those for people too", async () => {
  const team = await openWorkshop();
  const member = await signIn(
    { url: team.gateway.url },
    { code: await codeFor(team, team.member), device: "Phone" },
  );
  const { secret } = await team.api.call("createToken", { name: "script", scopes: ["*"] });
  const { paths } = JSON.parse(
    (
      await send(`${team.gateway.url}/api/v1/openapi.json`, {
        headers: { authorization: `Bearer ${member}` },
      })
    ).text,
  );
  const refused = { owner: [member, secret], person: [secret] };

  const statuses = new Set();
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(methods)) {
      for (const token of refused[operation["x-access"]] ?? []) {
        const headers = { authorization: `Bearer ${token}` };
        statuses.add(
          (await send(team.gateway.url + path.replace(/\{\w+\}/g, "1"), { method, headers })).status,
        );
      }
    }
  }
  expect([...statuses]).toEqual([403]);
  expect(
    (
      await send(`${team.gateway.url}/mcp`, {
        method: "POST",
        headers: { authorization: `Bearer ${member}` },
      })
    ).status,
  ).toBe(403);
});

test("a member sees only their own approvals, rules, schedules, audit rows, usage and devices", async () => {
  const team = await openOffice();
  const { owner, member } = team;
  await team.work({ from: owner }, write("shared/olga.md"));
  await team.decide("hour");
  await team.work({ from: owner }, write("shared/olga-again.md"));
  await team.ask({ from: owner, text: "/remind tomorrow at 9 to ring Olga's bank" });
  await team.ask({ from: member, text: "/remind tomorrow at 9 to stretch" });
  await team.work({ from: member }, write("shared/max.md"));
  const [olga, max] = [await signedIn(team, owner), await signedIn(team, member)];
  const [theirs, own] = await team.pending();
  const [schedule, reminder] = await olga.call("listSchedules", {});

  const lists = [
    "listApprovals",
    "listRules",
    "listSchedules",
    "listAudit",
    "listDevices",
    "getUsage",
  ] as const;
  for (const name of lists) {
    expect(JSON.stringify(await olga.call(name, {})), name).toMatch(/olga/i);
    expect(JSON.stringify(await max.call(name, {})), name).not.toMatch(/olga/i);
  }
  expect(await max.call("listAudit", { who: team.address(owner.id) })).toEqual(
    await max.call("listAudit", {}),
  );
  const today = async (client) => (await client.call("getUsage", { days: 1 })).days[0].tokens;
  expect(await today(max)).toBeLessThan(await today(olga));

  const { device_id } = await olga.call("whoAmI", {});
  const attempts = [
    () => max.call("getApproval", { id: theirs.id }),
    () => max.call("deny", { id: theirs.id }),
    () => max.call("pauseSchedule", { id: schedule.id }),
    () => max.call("listScheduleRuns", { id: schedule.id }),
    () => max.call("revokeRule", { id: "1" }),
    () => max.call("revokeDevice", { id: device_id }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ status: 404 });
  await expect(max.call("approve", { id: own.id })).rejects.toThrow("It takes an owner");
  expect(await olga.call("approve", { id: own.id })).toMatchObject({ decided_by: team.address(owner.id) });

  await team.runNow(reminder.id);
  const postFor = async (client) =>
    (await client.call("listScheduleRuns", { id: reminder.id }))[0].posts[0].text;
  expect([await postFor(max), await postFor(olga)]).toEqual([expect.stringContaining("stretch"), ""]);
});

test("a member's conversation has their own memory, follows them to another device, and is sent to no platform", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, call("memory_save", { text: "Max keeps axolotls" }));
  const [laptop, phone] = [await signedIn(team, team.member), await signedIn(team, team.member)];
  const posted = team.direct(team.member).length;

  await laptop.call("run", { instruction: "What about axolotls?", session_id: "pets" });
  expect(team.model.requests.at(-1).question).toContain("Max keeps axolotls");
  expect(await phone.call("listSessionMessages", { session_id: "pets" })).toHaveLength(2);
  expect((await phone.call("run", { instruction: "/usage" })).text).toMatch(/tokens/);
  await expect(team.api.call("listSessionMessages", { session_id: "pets" })).rejects.toMatchObject({
    status: 404,
  });
  expect(team.direct(team.member)).toHaveLength(posted);
  expect(await team.api.call("listTokens", {})).toEqual([]);
});

test("a member's stream carries nothing of others, and ends when they lose access", async () => {
  const team = await openWorkshop();
  const max = await signedIn(team, team.member);
  const stream = max.stream("watchEvents", { all: "true" });
  await stream.next();

  await team.work({ from: team.owner }, write("shared/olga.md"));
  await team.api.call("run", { instruction: "Olga's question" });
  await team.work({ from: team.member }, write("shared/max.md"));
  await max.call("run", { instruction: "hello", session_id: "own" });
  await team.api.call("removePerson", { who: team.address(team.member.id) });

  const events = [];
  for await (const event of stream) events.push(event);
  expect(
    new Set(events.flatMap(({ approval, session_id }) => approval?.resource ?? session_id ?? [])),
  ).toEqual(new Set(["shared/max.md", "own"]));
  await expect(max.call("whoAmI", {})).rejects.toMatchObject({ status: 401 });
  expect(await team.api.call("listDevices", {})).toEqual([]);
});

test("closing a channel that admitted everyone signs out whom it no longer names", async () => {
  const team = await openWorkshop({}, { channel: { members: "*" } });
  await signedIn(team, team.member);
  await signedIn(team, team.guest);
  await team.reconfigure({ channels: { telegram: { ...team.channel, members: [team.member.id] } } });
  await expect
    .poll(async () => (await team.api.call("listDevices", {})).map(({ person }) => person.name))
    .toEqual(["Max"]);
});

test("a person can have fifty event streams open, and another once one is closed", async () => {
  const team = await openWorkshop();
  const max = await signedIn(team, team.member);
  const streams = Array.from({ length: 50 }, () => max.stream("watchEvents", {}));
  await Promise.all(streams.map((stream) => stream.next()));
  const firstEventFor = (client) =>
    client
      .stream("watchEvents", {})
      .next()
      .then(
        ({ value }) => value.type,
        ({ status }) => status,
      );

  expect([await firstEventFor(max), await firstEventFor(team.api)]).toEqual([429, "pending"]);
  await streams[0].return(undefined);
  await expect.poll(() => firstEventFor(max)).toBe("pending");
});

test("only a person's five newest codes stay open", async () => {
  const team = await openWorkshop();
  const codes = [await codeFor(team, team.member)];
  for (let count = 0; count < 6; count++) codes.push(await codeFor(team));
  expect(await Promise.all(codes.slice(0, 3).map((code) => guess(team, code)))).toEqual([200, 400, 200]);
});

test("an owner who has signed in is not held to twenty pending approvals", async () => {
  const team = await openWorkshop();
  const olga = await signedIn(team, team.owner);
  team.model.script = () => ({ calls: [write("shared/olga.md")] });
  for (let count = 0; count < 21; count++) await olga.call("run", { instruction: "Write it" });
  expect(await team.pending()).toHaveLength(21);
});
