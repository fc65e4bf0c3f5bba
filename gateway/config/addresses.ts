import type { Platform } from "../../channels/port.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import { addressOf, parseAddress } from "../address.ts";
import type { ChannelConfig } from "./channels.ts";

export interface Address {
  /** Without the thread. */
  readonly address: string;
  readonly thread: string;
  readonly platform: Platform;
}

/** An address as someone typed it, checked against its channel. */
export function readAddress(typed: string, channels: readonly ChannelConfig[]): Address {
  const { channel, id, thread } = parseAddress(typed);
  const config = channels.find((candidate) => candidate.id === channel.toLowerCase());
  if (!config || !id) {
    const known = channels.map((candidate) => candidate.id).join(", ") || "none is set up";
    throw new Refusal(`An address is CHANNEL:ID, with one of your channels (${known}).`);
  }

  const parsed = config.platform.id.safeParse(id);
  if (!parsed.success) throw new Refusal(`The id in that address ${parsed.error.issues[0]?.message}`);
  return { address: addressOf(config.id, parsed.data), thread, platform: config.platform };
}
