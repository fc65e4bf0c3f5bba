import Fastify from "fastify";
import { expect, onTestFinished, test } from "vitest";
import { EventStream } from "../../gateway/http/serve.ts";
import { TestClock } from "../support/clock.ts";

const MEGABYTE = 2 ** 20;

test("a stream whose caller does not keep up is cut off, and piles nothing more up", async () => {
  const app = Fastify({ forceCloseConnections: true });
  onTestFinished(() => app.close());
  let mostUnread = 0;
  app.get("/", (_request, reply) => {
    const stream = new EventStream(reply, new TestClock());
    for (let count = 0; count < 40; count++) {
      stream.send({ type: "draft", text: "x".repeat(MEGABYTE) });
      mostUnread = Math.max(mostUnread, reply.raw.writableLength);
    }
    stream.end({ type: "result" });
  });

  const url = await app.listen({ host: "127.0.0.1", port: 0 });
  await expect(fetch(url).then((response) => response.text())).rejects.toThrow();
  expect(mostUnread).toBeLessThan(10 * MEGABYTE);
});
