import type { Channel, Identity, Platform, Scanned } from "../port.ts";
import { id, settings, type WechatSettings } from "./settings.ts";

export type { WechatSettings };

export const wechat: Platform<WechatSettings> = {
  title: "WeChat",
  settings,
  id,
  credentials: [{ key: "token", label: "Bot token, from an earlier scan" }],
  steps: [
    "Update WeChat on your phone, and choose Scan from its + menu.",
    "Scan the code that `foyer setup --scan wechat` draws, and confirm on the phone.",
  ],
  groups: "none",

  async scan(settings, network, scanner, signal): Promise<Scanned> {
    const { scan } = await import("./scan.ts");
    return scan(settings, network, scanner, signal);
  },

  async check(settings, network, signal): Promise<Identity> {
    const { checkToken } = await import("./identity.ts");
    return checkToken(settings, network, signal);
  },

  async open(settings, network, notes): Promise<Channel> {
    const { createChannel } = await import("./channel.ts");
    return createChannel(settings, network, notes);
  },
};
