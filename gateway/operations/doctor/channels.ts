import type { ChannelConfig } from "../../config/channels.ts";
import { type Check, type CheckContext, type Finding, failed, unchecked, warning } from "./check.ts";
import type { ServerDates } from "./clock.ts";
import type { GatewayState } from "./running.ts";

/** Each channel's credentials, and what its platform says of the bot's permissions. */
export function channelChecks(
  { config, signal }: CheckContext,
  asked: Promise<GatewayState>,
  dates: ServerDates,
): Check[] {
  async function check({ id, platform, settings, proxy }: ChannelConfig): Promise<Finding[]> {
    const gateway = await asked;
    // On some platforms a second sign-in throws the first off, so a gateway that may be running speaks for itself.
    if (gateway.state === "stopped") {
      const bot = await platform.check(settings, await dates.network(platform.title, proxy), signal);
      return bot.warnings.map(warning);
    }
    const channel = gateway.state === "running" && gateway.status.channels.find((known) => known.id === id);
    if (!channel) return [unchecked("The running Foyer does not tell of it. Restart Foyer.")];
    if (channel.state === "connected") return channel.warnings.map(warning);
    return [
      channel.problem ? failed(channel.problem) : unchecked("It is connecting. Try again in a moment."),
    ];
  }

  return config.channels.map((channel) => ({ name: `channel ${channel.id}`, run: () => check(channel) }));
}
