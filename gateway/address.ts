/** The built-in channel, which carries the terminal and the API. */
export const LOCAL = "local";
/** Whoever holds the home's token. It names their account and their direct chat alike. */
export const LOCAL_OWNER = "local:owner";

/** `CHANNEL:ID` for an account or a chat, and `CHANNEL:CHAT:THREAD` for a thread. */
export function addressOf(channel: string, id: string, thread?: string): string {
  return thread ? `${channel}:${id}:${thread}` : `${channel}:${id}`;
}

export function parseAddress(address: string): { channel: string; id: string; thread: string } {
  const [channel = "", id = "", ...thread] = address.split(":");
  return { channel, id, thread: thread.join(":") };
}

/** Marks the direct chat of a user whose chat id is not known yet. The channel is asked at the first send. */
export const BY_USER = "@";

export const OWNER_NAME = "Owner";
