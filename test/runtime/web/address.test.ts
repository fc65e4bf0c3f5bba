import { expect, test } from "vitest";
import { isPublicAddress, routeTo } from "../../../runtime/capabilities/web/route.ts";
import { webSettings } from "./support.ts";

// Both functions are pure: nothing is sent to any address in this file.

test.each([
  "1.1.1.1",
  "100.63.255.255",
  "100.128.0.0",
  "172.15.255.255",
  "172.32.0.0",
  "2606:4700::1111",
  "::ffff:8.8.8.8",
  "64:ff9b::808:808",
  "2002:808:808::1",
])("%s is public", (address) => {
  expect(isPublicAddress(address)).toBe(true);
});

test.each(
  Object.entries({
    unspecified: ["0.0.0.0", "0.1.2.3", "::"],
    loopback: ["127.0.0.1", "127.255.255.254", "::1"],
    private: ["10.0.0.1", "172.16.0.1", "172.31.255.255", "192.168.1.1", "fc00::1", "fd12::1", "fec0::1"],
    "link-local": ["169.254.169.254", "fe80::1", "fe80::1%eth0"],
    "carrier-grade NAT": ["100.64.0.0", "100.127.255.255"],
    "a cloud's own": ["168.63.129.16", "192.0.0.192", "fd00:ec2::254"],
    reserved: ["192.0.2.1", "198.18.0.1", "240.0.0.1", "255.255.255.255", "2001:db8::1", "100::1", "4000::1"],
    multicast: ["224.0.0.1", "ff02::1"],
    mapped: ["::ffff:127.0.0.1", "::ffff:a00:1", "::ffff:0:a00:1"],
    "IPv4-compatible": ["::127.0.0.1", "::7f00:1", "::8.8.8.8"],
    NAT64: ["64:ff9b::10.0.0.1", "64:ff9b::a9fe:a9fe", "64:ff9b:1::808:808"],
    tunnelled: ["2002:7f00:1::1", "2002:c0a8:101::1", "2001:0:808:808::1"],
    "not plainly written": [
      "",
      "example.com",
      "134744072",
      "8.8",
      "010.8.8.8",
      "0x8.8.8.8",
      "[2606:4700::1]",
    ],
  }),
)("%s addresses are not public", (_kind, addresses) => {
  expect(addresses.filter(isPublicAddress)).toEqual([]);
});

const PUBLIC = ["1.1.1.1", "2606:4700::1111"];
const proxy = "http://127.0.0.1:7890";

test("a public host is reached at the addresses that were judged, or through the proxy", () => {
  expect(routeTo("a.test", PUBLIC, webSettings())).toEqual({ kind: "pinned", addresses: PUBLIC });
  expect(routeTo("a.test", PUBLIC, webSettings({ proxy }))).toEqual({ kind: "proxy", url: proxy });
});

test.each([undefined, proxy])("one private address refuses a host, with the proxy %s", (proxy) => {
  const mixed = [...PUBLIC, "127.0.0.1"];
  expect(() => routeTo("a.test", mixed, webSettings({ proxy }))).toThrow("web.privateHosts in foyer.yaml");
  expect(() => routeTo("a.test", [], webSettings({ proxy }))).toThrow("No address was found");
});

test("naming a host admits that host alone, and past the proxy", () => {
  const settings = webSettings({ privateHosts: ["wiki.lan"], proxy });
  expect(routeTo("wiki.lan", ["127.0.0.1"], settings)).toEqual({ kind: "pinned", addresses: ["127.0.0.1"] });
  expect(() => routeTo("a.wiki.lan", ["127.0.0.1"], settings)).toThrow("not on the public internet");
});
