import { useLayoutEffect } from "react";
import type { FoyerClient } from "../../../client/client.ts";
import { type Input, type Output, useClient, useFoyerQuery } from "../../../client/hooks.ts";
import { useCell } from "../../kit/cell.ts";
import { problemOf } from "../../kit/problem.ts";
import { base64Of } from "../../kit/transfer.tsx";
import { formatBytes } from "../../language/format.ts";
import { t } from "../../language/t.ts";
import { markUsed } from "./blank.ts";
import { type History, turnsOf, type Where } from "./history.ts";
import { hasArrived, type Unsent, useUnsent, type Writing } from "./unsent.ts";

/** In base64, that fills the 100 MB that a request may have. */
const MAX_BYTES_TOGETHER = 75_000_000;

type Choices = Output<"getSessionChoices">;

export interface Sender {
  readonly unsent: Unsent;
  readonly writing: Writing;
  readonly choices: Choices | undefined;
  attach(files: Iterable<File>): void;
  send(): Promise<void>;
  stop(): Promise<void>;
}

export function useSender(where: Where, history: History): Sender {
  const client = useClient();
  const unsent = useUnsent(where);
  const writing = useCell(unsent);
  const { data: choices } = useFoyerQuery(
    "getSessionChoices",
    { ...where, provider_id: writing.agent },
    { keepPrevious: true },
  );

  useLayoutEffect(() => {
    const turns = turnsOf(history.data);
    if (writing.sending && hasArrived(writing.sending, turns)) unsent.arrive(writing.sending);
    if (writing.doubted) unsent.settleDoubt(turns);
    if (turns.length > 0) markUsed(where.session_id);
  }, [history.data, writing.sending, writing.doubted, unsent, where.session_id]);

  function attach(added: Iterable<File>): void {
    const files = [...unsent.get().files, ...added];
    unsent.change({ files, problem: whyTooMuch(files, choices) });
  }

  async function send(): Promise<void> {
    const { data } = unsent.get().doubted ? await history.refetch() : history;
    if (unsent.settleDoubt(turnsOf(data))) return;
    const { text, files, model, agent, sending } = unsent.get();
    if (sending || (!text.trim() && files.length === 0)) return;
    const problem = whyTooMuch(files, choices);
    if (problem) return unsent.change({ problem });

    // Without the history, an earlier message of the same words could be taken for this one.
    const message = unsent.depart(data ? (turnsOf(data).at(-1)?.id ?? 0) : Number.MAX_SAFE_INTEGER);
    try {
      await handOver(client, {
        ...where,
        instruction: text.trim(),
        model_id: choices?.models.find(({ id }) => id === model)?.id,
        provider_id: choices?.agents.find(({ id }) => id === agent)?.id,
        attachments: await Promise.all(files.map(encode)),
      });
    } catch (error) {
      return unsent.fail(message, t`Not sent. ${problemOf(error)}`);
    }
    markUsed(where.session_id);
    await history.refetch();
    unsent.arrive(message);
  }

  const stop = (): Promise<void> => handOver(client, { ...where, instruction: "/stop" });
  return { unsent, writing, choices, attach, send, stop };
}

/** Hangs up once the message is on disk. The answer comes by the page's one stream, and holds no connection of its own. */
export async function handOver(client: FoyerClient, message: Input<"run">): Promise<void> {
  for await (const event of client.stream("run", message)) {
    if (event.type === "accepted") return;
  }
  throw new Error(t`Foyer cannot be reached. Check the connection, and try again.`);
}

async function encode(file: File): Promise<{ name: string; mime_type?: string; data: string }> {
  return { name: file.name, mime_type: file.type || undefined, data: await base64Of(file) };
}

function whyTooMuch(files: readonly File[], choices: Choices | undefined): string | undefined {
  if (!choices) return undefined;
  const { max_files, max_file_bytes } = choices;
  const large = files.find(({ size }) => size > max_file_bytes);
  if (large)
    return t`${large.name} is larger than ${max_file_bytes / 2 ** 20} MB. Remove it to send the rest.`;
  if (files.length > max_files) return t`A message takes up to ${max_files} files. Remove some.`;
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES_TOGETHER)
    return t`A message takes up to ${formatBytes(MAX_BYTES_TOGETHER)} of files. Remove some.`;
  return undefined;
}
