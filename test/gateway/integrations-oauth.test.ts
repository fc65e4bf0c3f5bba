import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { serve } from "../fakes/http.ts";
import { KINDS } from "../fakes/kinds.ts";
import { startService } from "../fakes/mcp/service.ts";
import { startProxy } from "../fakes/proxy.ts";
import { mcp } from "../support/integrations.ts";
import { openTracker, WHOAMI } from "../support/signing-in.ts";

async function openConnected(options = {}) {
  const team = await openTracker(options);
  await team.connect(team.owner, "olga");
  return Object.assign(team, { whoami: async () => (await team.work({ from: team.owner }, WHOAMI))[0] });
}

describe("the way back", () => {
  test.each([0, 1])(
    "sign-in is started twice and link %i is pasted: connected, and still so after a restart",
    async (index) => {
      const team = await openTracker();
      await team.ask({ from: team.owner, text: "/connect tracker" });
      expect((await team.ask({ from: team.owner, text: "/connect tracker" })).text).toContain(
        "paste it here",
      );
      const links = team.links(team.owner);
      expect(new Set(links).size).toBe(2);

      await team.restart();
      const address = await team.authority.signIn(links[index], "olga");
      expect(await team.paste(team.owner, `/connect ${address}`)).toContain("tracker is connected");
      await team.restart();
      expect(await team.work({ from: team.member }, WHOAMI)).toEqual(["You are olga."]);
    },
  );

  test.each(KINDS)("on $name the link arrives whole, and the pasted address is taken", async ({ start }) => {
    const team = await openTracker({ start });
    const { markup } = await team.ask({ from: team.owner, text: "/connect tracker" });
    expect(markup.replaceAll("&amp;", "&")).toContain(team.links(team.owner)[0]);
    expect(await team.signIn(team.owner, "olga")).toContain("tracker is connected");
  });

  test("the server's proxy carries its sign-in and its calls", async () => {
    const proxy = await startProxy();
    onTestFinished(proxy.close);
    const team = await openConnected({ server: { proxy: proxy.url } });
    expect(await team.whoami()).toBe("You are olga.");
    expect(proxy.requests).toEqual(
      expect.arrayContaining(["GET /about", "POST /reg", "POST /token", "POST /mcp"]),
    );
  });

  test("a public address takes the browser's return, once", async () => {
    const team = await openTracker({ config: { server: { port: 0, publicUrl: "https://foyer.example/" } } });
    expect((await team.ask({ from: team.owner, text: "/connect tracker" })).text).not.toContain("paste");
    const address = await team.authority.signIn(team.links(team.owner)[0], "olga");
    expect(address).toMatch(/^https:\/\/foyer\.example\/auth\/callback\?/);
    const visit = (address: string) => fetch(address.replace("https://foyer.example", team.gateway.url));

    expect((await visit(address.replace(/state=foyer.{8}/, "state=foyer00000000"))).status).toBe(400);
    expect(await (await visit(address)).text()).toContain("tracker is connected");
    expect((await visit(address)).status).toBe(400);
    expect(await team.work({ from: team.owner }, WHOAMI)).toEqual(["You are olga."]);
    expect(await (await visit("https://foyer.example/auth/client.json")).json()).toMatchObject({
      client_id: "https://foyer.example/auth/client.json",
      redirect_uris: expect.arrayContaining(["https://foyer.example/auth/callback"]),
    });
  });

  test("an address that is someone else's, cut short, forged, declined or a day old connects nothing", async () => {
    const team = await openTracker();
    const fresh = async (account = "olga") => {
      await team.ask({ from: team.owner, text: "/connect tracker" });
      return team.authority.signIn(team.links(team.owner).at(-1), account);
    };
    const reply = async (from, text: string) => (await team.ask({ from, text })).text;

    const address = await fresh();
    expect(await reply(team.member, address)).toContain("no open sign-in of yours");
    expect(await reply(team.owner, `/connect ${address.slice(0, 70)}`)).toContain(
      "neither a name nor the whole address",
    );
    expect(await team.paste(team.owner, address.replace(/iss=[^&]*/, "iss=other"))).toContain(
      "not from the service",
    );
    expect(await reply(team.owner, address)).toContain("no open sign-in");
    expect(await team.paste(team.owner, await fresh("nobody"))).toContain("access_denied");
    const old = await fresh();
    team.clock.advance(DAY_MS);
    expect(await reply(team.owner, old)).toContain("over a day old");
    expect(team.authority.issued).toEqual([]);
  });

  test("one's own OAuth app is used where no client can register", async () => {
    const client = {
      client_id: "the-teams-app",
      client_secret: "the-apps-own-secret",
      application_type: "native",
      grant_types: ["authorization_code", "refresh_token"],
      redirect_uris: ["http://localhost:47321/auth/callback"],
    };
    const team = await openTracker({ client });
    expect((await team.ask({ from: team.owner, text: "/connect tracker" })).text).toContain(
      "OAuth app of your own",
    );

    await team.api.call("putIntegration", {
      id: "tracker",
      client_id: client.client_id,
      client_secret: client.client_secret,
    });
    expect(readFileSync(team.home.config, "utf8")).not.toContain(client.client_secret);
    await team.connect(team.owner, "olga");
    team.service.expireTokens();
    expect(await team.work({ from: team.owner }, WHOAMI)).toEqual(["You are olga."]);
  });
});

describe("tokens", () => {
  test.each(["by Foyer's clock", "unannounced"])(
    "five calls as a token expires %s: one refresh",
    async (how) => {
      const team = await openConnected();
      const { integrations } = team.gateway.runtime;
      const connection = { server: integrations.named("tracker"), personId: null };
      for (const refreshes of [1, 2]) {
        if (how !== "unannounced") team.clock.advance(HOUR_MS);
        team.service.expireTokens();
        const calls = Array.from({ length: 5 }, () =>
          integrations.servers.call(
            connection,
            ({ name }) => name === "whoami",
            {},
            new AbortController().signal,
          ),
        );
        expect((await Promise.all(calls)).map(({ result }) => result.content[0].text)).toEqual(
          Array(5).fill("You are olga."),
        );
        expect(team.authority.refreshes).toBe(refreshes);
      }
    },
  );

  test("a refresh reply without a refresh token leaves the old one in use", async () => {
    const team = await openConnected({ rotates: false });
    for (const refreshes of [1, 2]) {
      team.service.expireTokens();
      expect([await team.whoami(), team.authority.refreshes]).toEqual(["You are olga.", refreshes]);
      await team.restart();
    }
  });

  test("a sign-in service that is down costs a call, and not the sign-in", async () => {
    const team = await openConnected();
    team.service.expireTokens();
    team.authority.isDown = true;
    expect(await team.whoami()).toContain("could not be renewed just now");
    team.authority.isDown = false;
    expect(await team.whoami()).toBe("You are olga.");
  });

  test("a running server uses the new account from the call after a switch, and none after `off`", async () => {
    const team = await openConnected();
    await team.ask({ from: team.owner, text: "/connect tracker switch" });
    expect(await team.whoami()).toBe("You are olga.");
    await team.signIn(team.owner, "office");
    expect(await team.whoami()).toBe("You are office.");

    for (const verb of ["switch", "off", "allow"])
      await team.ask({ from: team.member, text: `/connect tracker ${verb}` });
    expect([team.links(team.member), await team.whoami()]).toEqual([[], "You are office."]);
    await team.ask({ from: team.owner, text: "/connect tracker off" });
    await team.whoami();
    expect(team.direct(team.owner).at(-2)).toContain("not connected");
  });

  test("none is in a file, a log, a chat or a model's request, and neither is a link or a code", async () => {
    const team = await openTracker({ group: "listen" });
    await team.work({ from: team.owner }, mcp("tracker__leak"));
    const [link] = team.links(team.owner);
    const address = await team.authority.signIn(link, "olga");
    await team.ask({ from: team.owner, text: `what is ${link} for?` });
    await team.ask({ from: team.owner, chat: team.group, text: address });
    await team.paste(team.owner, `here it is: <${address}>.`);
    expect(team.continued()).toContain("I was sent Bearer [secret]");
    team.service.expireTokens();
    expect(await team.work({ from: team.owner, ...team.inGroup }, mcp("tracker__leak"))).toEqual([
      "I was sent Bearer [secret]",
    ]);

    const files = readdirSync(team.home.root, { recursive: true, encoding: "utf8" }).map((name) =>
      join(team.home.root, name),
    );
    const stored = files
      .filter((file) => statSync(file).isFile())
      .map((file) => readFileSync(file, "latin1"));
    const requests = team.model.requests.map(({ raw }) => raw).join();
    const everything = [
      ...stored,
      ...team.log,
      ...team.direct(team.owner),
      ...team.texts(team.group),
      requests,
    ].join();
    const { code, state } = Object.fromEntries(new URL(address).searchParams);
    expect(team.authority.issued).toHaveLength(4);
    for (const secret of [...team.authority.issued, code]) expect(everything).not.toContain(secret);
    expect(requests + team.log.join()).not.toContain(state);
    expect(statSync(join(team.home.root, "key")).mode & 0o777).toBe(0o600);
  });

  test("a lost key costs a new sign-in", async () => {
    const team = await openConnected();
    rmSync(join(team.home.root, "key"));
    await team.restart();
    await team.whoami();
    await team.signIn(team.owner, "olga");
    expect(team.continued()).toContain("You are olga.");
  });

  test("none follows a redirect or a changed url to another origin", async () => {
    const team = await openConnected();
    const other = await startService();
    onTestFinished(async () => void (await other.close()));
    team.service.misbehave = (response) => response.writeHead(307, { location: other.url }).end();
    expect(await team.whoami()).toMatch(/redirect/i);
    expect(other.requests).toEqual([]);

    await team.reconfigure({ mcp: { tracker: { url: other.url } } });
    await team.whoami();
    expect(new Set(other.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
  });
});

describe("a hosted server that misbehaves", () => {
  const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
  test.each([
    ["breaks off", (response) => stream(response).write(": wait\n\n", () => response.destroy()), /broke off/],
    [
      "floods",
      (response) => stream(response).end(`: ${"x".repeat(1000)}\n`.repeat(40_000)),
      /more than 32 MB/,
    ],
    [
      "sends a web page",
      (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"),
      /text\/html/,
    ],
  ])("one that %s costs one call", async (_, misbehave, told) => {
    const team = await openConnected();
    team.service.misbehave = misbehave;
    expect(await team.whoami()).toMatch(told);
    team.service.misbehave = undefined;
    expect(await team.whoami()).toBe("You are olga.");
  });

  test("one that has forgotten its session costs none", async () => {
    const team = await openConnected();
    team.service.forgetSessions();
    expect(await team.whoami()).toBe("You are olga.");
  });

  test("no sign-in starts from a description that is another server's, or endless", async () => {
    const team = await openTracker();
    const endless = await serve((_, response) => response.end(" ".repeat(2_000_000)));
    onTestFinished(endless.close);
    team.service.describes = { resource: endless.url };
    expect(await team.work({ from: team.owner }, WHOAMI)).toEqual([
      expect.stringContaining("another server"),
    ]);
    team.service.describes = { authorization_servers: [endless.url] };
    expect(await team.work({ from: team.owner }, WHOAMI)).toEqual([
      expect.stringContaining("more than 1 MB"),
    ]);
  });
});
