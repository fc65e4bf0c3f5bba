import { readFileSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { headerOf, paddingAfter, readTar, TAR_END } from "../../gateway/operations/backup/tar.ts";

/** Writes a backup anew, after `edit` has had its entries (with their `content`) and its manifest. */
export async function repack(file: string, edit: (entries: object[], manifest: object) => void) {
  const entries = [];
  for await (const [entry, content] of readTar(Readable.from([gunzipSync(readFileSync(file))])))
    entries.push({ ...entry, content: await buffer(content) });
  const last = entries.pop();
  const manifest = JSON.parse(last.content);
  edit(entries, manifest);

  const blocks = [...entries, { ...last, content: Buffer.from(JSON.stringify(manifest, null, 1)) }].flatMap(
    ({ content, ...entry }) => [
      headerOf({ ...entry, bytes: content.length }),
      content,
      paddingAfter(content.length),
    ],
  );
  writeFileSync(file, gzipSync(Buffer.concat([...blocks, TAR_END]), { level: 9 }));
}
