const BYTE_ORDER_MARKS = { "utf-8": "efbbbf", "utf-16le": "fffe", "utf-16be": "feff" };
const DECLARATION_BYTES = 4096;

const IN_HEADER = /charset\s*=\s*["']?([\w-]+)/i;
const IN_MARKUP = /<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?([\w-]+)/i;

/** Decodes by the byte order mark, else the header, else what markup says of itself, else as UTF-8. */
export function decodeBody(bytes: Buffer, contentType: string, isMarkup: boolean): string {
  const encoding =
    markedEncoding(bytes) ??
    knownEncoding(IN_HEADER.exec(contentType)?.[1]) ??
    (isMarkup ? declaredEncoding(bytes) : undefined);
  // As a stream, half a character at a cut is left out, and Node does not take windows-1252 for Latin-1.
  return new TextDecoder(encoding).decode(bytes, { stream: true }).replace(/\r\n?/g, "\n");
}

function markedEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString("hex", 0, 3);
  return Object.entries(BYTE_ORDER_MARKS).find(([, mark]) => start.startsWith(mark))?.[0];
}

function declaredEncoding(bytes: Buffer): string | undefined {
  const encoding = knownEncoding(IN_MARKUP.exec(bytes.toString("latin1", 0, DECLARATION_BYTES))?.[1]);
  // What could be read a byte at a time is not UTF-16, whatever it claims.
  return encoding?.startsWith("utf-16") ? undefined : encoding;
}

function knownEncoding(label: string | undefined): string | undefined {
  if (label === undefined) return undefined;
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}
