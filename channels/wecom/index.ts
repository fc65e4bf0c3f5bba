import type { Channel, Identity, Platform } from "../port.ts";
import { id, settings, type WecomSettings } from "./settings.ts";

export type { WecomSettings };

export const wecom: Platform<WecomSettings> = {
  title: "WeCom",
  settings,
  id,
  groups: "mentions",
  credentials: [
    { key: "botId", label: "Bot ID", isPublic: true },
    { key: "secret", label: "Secret" },
  ],
  steps: [
    "In WeCom's desktop app, open Workspace (工作台), then Smart Bot (智能机器人), and create a bot in API mode (API 模式).",
    "Choose the long connection (使用长连接), and copy the Bot ID and the Secret.",
    "Choose who can see the bot (可见范围), and save it.",
  ],

  async check(settings, network, signal): Promise<Identity> {
    const { checkCredentials } = await import("./identity.ts");
    return checkCredentials(settings, network, signal);
  },

  async open(settings, network, notes): Promise<Channel> {
    const { createChannel } = await import("./channel.ts");
    return createChannel(settings, network, notes);
  },
};
