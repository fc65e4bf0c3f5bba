import { once } from "node:events";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { openSend, sendBy } from "../../channels/network.ts";
import { serve } from "../fakes/http.ts";

describe.each([
  ["directly", () => openSend(undefined)],
  ["by fetch", () => sendBy(fetch)],
])("a model's request that is sent %s", (_, open) => {
  async function provider(answer) {
    const { url, close } = await serve(answer);
    onTestFinished(async () => void (await close()));
    const send = await open();
    return (init = {}) => send(`${url}/v1`, { method: "POST", headers: {}, body: "问题", ...init });
  }

  test("the body and the headers go out, and the status, headers and body come back", async () => {
    const post = await provider(({ headers }, response, body) =>
      response.writeHead(429, { "Retry-After": "7" }).end(`${headers.authorization} ${body}`),
    );
    const { status, headers, body } = await post({ headers: { Authorization: "Bearer key" } });
    expect([status, headers["retry-after"], await text(body)]).toEqual([429, "7", "Bearer key 问题"]);
  });

  test("a redirect is followed with the body, unless that is forbidden", async () => {
    const post = await provider(({ url }, response, body) =>
      url === "/v1" ? response.writeHead(308, { location: "/v2" }).end() : response.end(`${url} ${body}`),
    );
    expect(await text((await post()).body)).toBe("/v2 问题");
    await expect(post({ redirect: "error" })).rejects.toThrow();
  });

  test("an answer that breaks off is an error, and not a short answer", async () => {
    const post = await provider((_, response) => response.write("half", () => response.destroy()));
    await expect(post().then(({ body }) => text(body))).rejects.toThrow();
  });

  test("an abort in mid-answer fails the read and hangs up", async () => {
    let hungUp: Promise<unknown>;
    const post = await provider((_, response) => {
      hungUp = once(response, "close");
      response.write("half");
    });
    const stop = new AbortController();
    const said = text((await post({ signal: stop.signal })).body);
    stop.abort();
    await expect(said).rejects.toThrow();
    await hungUp;
  });
});
