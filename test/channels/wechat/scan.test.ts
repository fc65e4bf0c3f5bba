import { expect, test } from "vitest";
import { wechat } from "../../../channels/wechat/index.ts";
import { direct, everyHost, intercepting, never, silence, startFake } from "./harness.ts";

async function setUpScan(script) {
  const fake = await startFake();
  fake.login.script = script;
  const [shown, told, answers] = [[], [], ["111", " 222 "]];
  const scanner = {
    show: (url) => shown.push(url),
    tell: (news) => told.push(news),
    ask: async () => answers.shift(),
  };
  const scan = (settings = { apiUrl: fake.settings.apiUrl }, network = direct, signal = never) =>
    wechat.scan(settings, network, scanner, signal);
  return { fake, shown, told, scan };
}

test("a scan gives the token and who scanned", async () => {
  const { fake, shown, scan } = await setUpScan(["wait", "scaned", "confirmed"]);
  const { settings, userId } = await scan();
  expect([settings, wechat.id.parse(userId)]).toEqual([fake.settings, fake.login.userId]);
  expect(shown).toEqual(["https://qr.invalid/1"]);
});

test("digits are asked for until they are right", async () => {
  const { fake, told, scan } = await setUpScan([
    "need_verifycode",
    "confirmed_but_need_verifycode",
    "scaned",
    "confirmed",
  ]);
  await scan();
  expect(fake.login.digits).toEqual([null, "111", "222", null]);
  expect(told[0]).toBe("Those digits were wrong.");
});

test("a spent code is replaced, three codes at most", async () => {
  const { fake, shown, scan } = await setUpScan([
    "expired",
    "need_verifycode",
    "verify_code_blocked",
    "expired",
  ]);
  await expect(scan()).rejects.toThrow("No code was confirmed");
  expect(new Set(shown).size).toBe(3);
  expect(fake.login.digits).toEqual([null, null, "111", null]);
});

test.each([
  ["ilinkai.weixin.qq.com", "ilinkai.weixin.qq.com", undefined],
  ["ilinkai2.weixin.qq.com", "ilinkai2.weixin.qq.com", "https://ilinkai2.weixin.qq.com"],
  ["elsewhere.invalid", "ilinkai.weixin.qq.com", undefined],
])("a login that is sent on to %s goes on at %s", async (named, host, apiUrl) => {
  const { fake, scan } = await setUpScan([
    { status: "scaned_but_redirect", redirect_host: named },
    { status: "confirmed", baseurl: `https://${named}/` },
  ]);
  const network = everyHost(fake);
  expect((await scan({}, network)).settings).toEqual({ token: fake.settings.token, apiUrl });
  expect(network.hosts.at(-1)).toBe(host);
});

test("a token that works is offered and kept, and an expired one is replaced", async () => {
  const { fake, scan } = await setUpScan(["binded_redirect", "confirmed"]);
  expect(await scan(fake.settings)).toEqual({ settings: { token: fake.settings.token } });
  expect((await scan(fake.badSettings)).settings.token).toBe(fake.settings.token);
  expect(fake.login.offered).toEqual([[fake.settings.token], []]);
});

test.each([
  ["binded_redirect", "already bound"],
  [{ status: "confirmed", bot_token: "" }, "gave no token"],
])("a login that ends as %j, with no token, says so", async (step, message) => {
  const { scan } = await setUpScan([step]);
  await expect(scan()).rejects.toThrow(message);
});

test("a scan ends with its signal", async () => {
  const { scan } = await setUpScan([]);
  const controller = new AbortController();
  const network = intercepting("get_qrcode_status", (url, init) => {
    queueMicrotask(() => controller.abort());
    return silence(url, init);
  });
  await expect(scan(undefined, network, controller.signal)).rejects.toMatchObject({ permanent: false });
});
