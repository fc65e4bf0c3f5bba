import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { directFetch } from "../../channels/network.ts";
import { serve } from "../fakes/http.ts";

async function provider(answer) {
  const { url, close } = await serve(answer);
  onTestFinished(async () => void (await close()));
  return (init = {}) => directFetch(`${url}/v1`, { method: "POST", body: "问题", ...init });
}

test("the body and the headers go out, and the status, headers and body come back", async () => {
  const post = await provider(({ headers }, response, body) =>
    response.writeHead(429, { "retry-after": "7" }).end(`${headers.authorization} ${body}`),
  );
  const response = await post({ headers: { Authorization: "Bearer key" } });
  expect([response.status, response.headers.get("retry-after")]).toEqual([429, "7"]);
  expect(await response.text()).toBe("Bearer key 问题");
});

test("a redirect is followed with the body", async () => {
  const post = await provider(({ url }, response, body) =>
    url === "/v1" ? response.writeHead(308, { location: "/v2" }).end() : response.end(`${url} ${body}`),
  );
  expect(await (await post()).text()).toBe("/v2 问题");
});

test.each(["/v1", "/v2"])("each sign of life is reported, when the answer comes from %s", async (path) => {
  let goOn: () => void;
  const post = await provider(({ url }, response) => {
    if (url !== path) return response.writeHead(308, { location: path }).end();
    goOn = () => response.end(": ping");
    response.flushHeaders();
  });
  let signs = 0;
  const response = await post({ onBytes: () => signs++ });
  expect(signs).toBe(1);
  goOn();
  await response.text();
  expect(signs).toBe(2);
});

test("an answer that breaks off is an error, and not a short answer", async () => {
  const post = await provider((_, response) => response.write("half", () => response.destroy()));
  await expect(post().then((response) => response.text())).rejects.toThrow();
});

test("an abort in mid-answer fails the read and hangs up", async () => {
  let hungUp: Promise<unknown>;
  const post = await provider((_, response) => {
    hungUp = once(response, "close");
    response.write("half");
  });
  const stop = new AbortController();
  const text = (await post({ signal: stop.signal })).text();
  stop.abort();
  await expect(text).rejects.toThrow();
  await hungUp;
});
