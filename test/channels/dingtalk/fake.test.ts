import { createRequire } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { startFake } from "./harness.ts";

const require = createRequire(import.meta.url);
const { DWClient, TOPIC_ROBOT } = require("dingtalk-stream");
const axios = createRequire(require.resolve("dingtalk-stream"))("axios");

/** The SDK's host is a constant, so its own copy of axios is pointed at the fake before any request. */
function vendorClient({ apiUrl, clientId, clientSecret }) {
  const interceptor = axios.interceptors.request.use((config) => ({
    ...config,
    url: apiUrl + new URL(config.url).pathname,
    proxy: false,
  }));
  // Should the SDK ever use another copy, this keeps it on the machine.
  const guards = ["request", "get"].map((method) =>
    vi.spyOn(require("node:https"), method).mockImplementation(() => {
      throw new Error("The SDK was about to leave loopback.");
    }),
  );
  for (const name of ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]) vi.stubEnv(name, "");
  const chatter = vi.spyOn(console, "info").mockImplementation(() => {});

  const client = new DWClient({ clientId, clientSecret, autoReconnect: false, subscriptions: [] });
  onTestFinished(() => {
    client.disconnect();
    axios.interceptors.request.eject(interceptor);
    for (const spy of [...guards, chatter]) spy.mockRestore();
    vi.unstubAllEnvs();
  });
  return client;
}

test("the vendor's SDK connects, hears a message, acknowledges it, and answers a ping", async () => {
  const fake = await startFake();
  const client = vendorClient(fake.settings);
  const heard = [];
  client.registerCallbackListener(TOPIC_ROBOT, ({ headers, data }) => {
    heard.push(JSON.parse(data));
    client.socketCallBackResponse(headers.messageId, null);
  });
  await client.getEndpoint();
  await client._connect();

  const ada = fake.user("Ada");
  const posted = fake.say({ from: ada, text: "hi" });
  const ping = fake.stream.push("SYSTEM", "ping", { opaque: "o-1" });
  await expect.poll(() => fake.stream.answers.get(ping)).toEqual({ opaque: "o-1" });
  expect(fake.acknowledged(posted)).toBe(true);
  expect(heard).toMatchObject([{ msgId: posted.id, senderStaffId: ada.id, text: { content: "hi" } }]);

  expect(client.connected).toBe(true);
  fake.stream.retire();
  await expect.poll(() => client.connected).toBe(false);
});

test("the vendor's SDK is refused with bad credentials", async () => {
  const client = vendorClient((await startFake()).badSettings);
  await expect(client.getEndpoint()).rejects.toMatchObject({ response: { status: 401 } });
});
