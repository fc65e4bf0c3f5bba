import type { Channel, Identity, Platform } from "../port.ts";
import { type DiscordSettings, idSchema, settingsSchema } from "./settings.ts";

export type { DiscordSettings };

export const discord: Platform<DiscordSettings> = {
  title: "Discord",
  settings: settingsSchema,
  id: idSchema,
  credentials: [{ key: "token", label: "Bot token" }],
  steps: [
    "Open https://discord.com/developers/applications and choose New Application.",
    "On its Bot page, turn on Message Content Intent and save.",
    "On the same page choose Reset Token, and copy the token.",
    "Once the token is checked, open the link that Foyer shows, to add the bot to your server.",
  ],

  async check(settings, network, signal): Promise<Identity> {
    const { checkToken } = await import("./identity.ts");
    return checkToken(settings, network, signal);
  },

  async open(settings, network, notes): Promise<Channel> {
    const { createChannel } = await import("./channel.ts");
    return createChannel(settings, network, notes);
  },
};
