import { expect, test } from "vitest";
import { PLATFORMS } from "../../channels/registry.ts";

const parse = (type: string, values: object) => PLATFORMS.get(type).settings.partial().parse(values);

test.each([
  ["discord", "https://discord.com/api/"],
  ["feishu", "https://open.feishu.cn"],
  ["wecom", "wss://openws.work.weixin.qq.com"],
])("on %s, the usual `apiUrl` does not stand in for the platform's other hosts", (type, usual) => {
  const mirror = usual.replace("//", "//mirror.");
  expect([usual, mirror].map((apiUrl) => parse(type, { apiUrl }).apiUrl)).toEqual([undefined, mirror]);
  expect(() => parse(type, { apiUrl: "example.com" })).toThrow("must start with");
});
