import { openNetwork } from "../../../channels/network.ts";
import type { Scanner } from "../../../channels/port.ts";
import { PLATFORMS } from "../../../channels/registry.ts";
import { MINUTE_MS } from "../../../runtime/core/clock.ts";
import { blame, Refusal } from "../../../runtime/core/errors.ts";
import type { Config } from "../../config/config.ts";
import { refusalOf } from "./checks.ts";
import type { ConfigDraft, Values } from "./draft.ts";

const PATIENCE_MS = 10 * MINUTE_MS;

export interface ScanRequest {
  readonly id: string;
  readonly type: string;
  readonly values: Values;
}

/** Obtains a channel's credentials by a QR code, and gives the change that saves them. Whoever scans becomes an owner. */
export async function scanChannel(
  config: Config,
  { id, type, values }: ScanRequest,
  scanner: Scanner,
  signal: AbortSignal = new AbortController().signal,
): Promise<(draft: ConfigDraft) => void> {
  const existing = config.channels.find(
    (channel) => channel.id === id.toLowerCase() && channel.type === type,
  );
  const platform = existing?.platform ?? PLATFORMS.get(type);
  if (!platform?.scan) {
    const having = [...PLATFORMS].filter(([, { scan }]) => scan).map(([name]) => name);
    throw new Refusal(`A QR code can set up: ${having.join(", ")}.`);
  }

  const filled = Object.entries(values).filter(([, value]) => value);
  const given = platform.settings.partial().safeParse(Object.fromEntries(filled));
  if (given.error) {
    const { issues } = given.error;
    const problems = issues.map(({ path, message }) => `${path.join(".")} ${message}`);
    throw blame(String(issues[0]?.path[0]), new Refusal(problems.join(" ")));
  }
  const typed = Object.entries(given.data).filter(([key]) => values[key]);
  // A saved secret goes to no other address than the one that it was saved for.
  const isMoved = values.apiUrl !== undefined && given.data.apiUrl !== existing?.settings.apiUrl;

  const { settings, userId } = await platform
    .scan(
      { ...(isMoved ? {} : existing?.settings), ...Object.fromEntries(typed) },
      await openNetwork(existing ? existing.proxy : config.web.proxy),
      scanner,
      AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    )
    .catch((error: unknown) => Promise.reject(refusalOf(error, config)));
  return (draft) => {
    draft.setChannel(id, type, { ...values, ...settings });
    if (userId) draft.addOwner(id, userId);
  };
}
