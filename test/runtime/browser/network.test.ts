import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect } from "node:net";
import { expect, onTestFinished, type TestContext, test } from "vitest";
import { WebSocketServer } from "ws";
import { Browser } from "../../../runtime/capabilities/browser/browser.ts";
import { open } from "../../../runtime/capabilities/browser/steps.ts";
import { systemClock } from "../../../runtime/core/clock.ts";
import { serve } from "../../fakes/http.ts";
import { startSite } from "../../fakes/site.ts";
import { scratchHome } from "../../support/home.ts";
import { needsProgram } from "../../support/sandbox.ts";

/** A browser whose DNS is the test's: every name is this machine, unless `addresses` says otherwise. */
async function openBrowser(context: TestContext, web: object, addresses = {}) {
  needsProgram(context, "chromium");
  const home = scratchHome();
  const lookups: string[] = [];
  const browser = await Browser.open(home.root, {
    clock: systemClock,
    path: process.env.PATH,
    resolver: async (host) => {
      lookups.push(host);
      return addresses[host] ?? ["127.0.0.1"];
    },
    settings: () => ({ browser: { sandbox: true }, web, timezone: "UTC" }),
  });
  onTestFinished(() => browser.close().then(home.remove));

  function visit(url: string, permit = () => "allow") {
    browser.begin({ permit });
    return open(browser, new URL(url), new AbortController().signal).catch((error) => error.message);
  }
  return { browser, lookups, visit };
}

/** A page that reaches for `target` in every way, and reports once each has ended. */
function reachingFor(target: string, udpPort: number): string {
  return `<script type="module">
    const target = "${target}";
    const ended = (thing, ...events) => new Promise((end) => events.forEach((name) => thing.addEventListener(name, end)));
    const element = (tag, src) => ended(document.documentElement.appendChild(Object.assign(document.createElement(tag), { src })), "load", "error");
    const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udpPort}" }] });
    peer.createDataChannel("");
    await peer.setLocalDescription();
    await Promise.allSettled([
      fetch(target + "/fetch", { mode: "no-cors" }),
      fetch("/redirect?to=" + target + "/redirected", { mode: "no-cors" }),
      element("img", target + "/image"),
      element("iframe", target + "/frame"),
      ended(new WebSocket(target.replace("http", "ws") + "/socket"), "open", "error"),
      new Worker("/worker.js?" + target + "/worker"),
      new SharedWorker("/worker.js?" + target + "/shared"),
      navigator.serviceWorker.register("/worker.js?" + target + "/service"),
      new WebTransport("https://127.0.0.1:${udpPort}").ready,
      peer.iceGatheringState === "complete" || ended(peer, "icecandidate"),
    ]);
    fetch("/done");
  </script>`;
}

test("no request of a page reaches a private address that is not listed", async (context) => {
  const [site, listed, unlisted] = await Promise.all([startSite(), startSite(), startSite("localhost")]);
  const udp = createSocket("udp4").bind(0, "127.0.0.1");
  await once(udp, "listening");
  onTestFinished(() => void udp.close());
  const packets = [];
  udp.on("message", (packet) => packets.push(packet));
  new WebSocketServer({ server: listed.server }).on("connection", () => listed.requests.push("GET /socket"));

  const { browser, visit, lookups } = await openBrowser(context, { privateHosts: ["127.0.0.1"] });
  site.pages["/worker.js"] = (response) =>
    response.writeHead(200, { "content-type": "text/javascript" }).end(`
      fetch(location.search.slice(1), { mode: "no-cors" }).catch(() => {}).then(() => fetch("/worked"))`);
  async function reachFor({ url }) {
    site.requests.length = 0;
    site.pages["/"] = reachingFor(url, udp.address().port);
    browser.begin({ permit: () => "allow" });
    await browser.page.goto(site.url);
    await expect.poll(() => site.requests.filter((line) => /worked|done/.test(line))).toHaveLength(4);
    return browser.news.join();
  }

  await reachFor(listed);
  const ways = ["fetch", "frame", "image", "redirected", "service", "shared", "socket", "worker"];
  expect(listed.requests.sort(), "each way does work").toEqual(ways.map((way) => `GET /${way}`));

  const refusal = "localhost is not on the public internet. An owner can admit it under web.privateHosts";
  expect(await reachFor(unlisted)).toContain(refusal);
  expect(await visit(unlisted.url)).toContain(refusal);
  expect(await visit(`${site.url}/redirect?to=${unlisted.url}`)).toContain(refusal);
  expect(unlisted.connections).toBe(0);
  expect(packets).toEqual([]);

  expect(await visit(`${site.url}/sign-in`)).toContain("Sign in");
  expect(new Set(lookups), "Chromium calls nobody of its own accord").toEqual(new Set(["localhost"]));
});

test("a host is reached at the address that was judged, and a private one only with permission", async (context) => {
  const [site, wiki] = await Promise.all([startSite(), startSite()]);
  const wikiUrl = wiki.url.replace("127.0.0.1", "wiki.test");
  site.pages["/"] = `<img src="${wikiUrl}/image">`;
  const { visit } = await openBrowser(
    context,
    { privateHosts: ["127.0.0.1", "wiki.test"] },
    { "typo.test": [] },
  );

  const only = (verdict: string) => (host: string) => (host === site.host ? "allow" : verdict);
  expect(await visit(site.url, only("ask"))).toContain("wiki.test is a private host");
  expect(await visit(site.url, only("deny"))).toContain("A rule denies wiki.test");
  expect(wiki.connections).toBe(0);

  // No DNS but the test's knows this name.
  expect(await visit(`${wikiUrl}/sign-in`)).toContain("Sign in");
  expect(await visit("http://typo.test")).toContain("No address was found for typo.test");
});

test("public hosts go through the configured proxy, and private ones do not", async (context) => {
  const site = await startSite();
  const tunnels: string[] = [];
  const proxy = await serve((_request, response) => response.writeHead(405).end());
  onTestFinished(proxy.close);
  // Whatever it is asked for, it leads to the test's site.
  proxy.server.on("connect", ({ url, headers }, client) => {
    tunnels.push(`${url} ${Buffer.from(headers["proxy-authorization"].slice(6), "base64")}`);
    client.on("error", () => {});
    if (url !== "shop.test:80") return void client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(connect(site.server.address().port, "127.0.0.1").on("error", () => {})).pipe(client);
  });
  const web = { privateHosts: ["127.0.0.1"], proxy: proxy.url.replace("//", "//max:p%40ss@") };
  const { visit } = await openBrowser(context, web, { "shop.test": ["93.184.215.14"] });

  expect(await visit("http://shop.test/sign-in")).toContain("Sign in");
  expect(await visit("https://shop.test/")).toContain(
    "The proxy answered a request for shop.test:443 with HTTP status 403",
  );
  expect(await visit(`${site.url}/sign-in`)).toContain("Sign in");
  expect(await visit("http://wiki.test/")).toContain("not on the public internet");
  expect(new Set(tunnels)).toEqual(new Set(["shop.test:80 max:p@ss", "shop.test:443 max:p@ss"]));
});
