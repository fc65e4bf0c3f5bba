/** A response's body line by line. It throws once nothing has come for `maxSilenceMs`. */
export async function* linesOf({ body }: Response, maxSilenceMs?: number): AsyncGenerator<string> {
  if (!body) return;
  // Safari cannot iterate over a stream.
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  try {
    for (;;) {
      const { done, value } = await inTime(reader.read(), maxSilenceMs);
      if (done) return;
      const lines = (unread + value).split("\n");
      unread = lines.pop() ?? "";
      yield* lines;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

function inTime<T>(work: Promise<T>, ms: number | undefined): Promise<T> {
  if (ms === undefined) return work;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The connection to Foyer has gone silent.")), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
