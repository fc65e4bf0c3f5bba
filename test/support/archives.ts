import { readFileSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { readTar, writeTar } from "../../gateway/operations/backup/tar.ts";

/** Writes a backup anew, after `edit` has had its entries (with their `content`) and its manifest. */
export async function repack(file: string, edit: (entries: object[], manifest: object) => void) {
  const entries = [];
  for await (const [entry, content] of readTar(Readable.from([gunzipSync(readFileSync(file))])))
    entries.push({ ...entry, content: await buffer(content) });
  const last = entries.pop();
  const manifest = JSON.parse(last.content);
  edit(entries, manifest);

  const all = [...entries, { ...last, content: Buffer.from(JSON.stringify(manifest, null, 1)) }];
  const tar = writeTar(all.map(({ content, ...entry }) => [{ ...entry, bytes: content.length }, [content]]));
  writeFileSync(file, gzipSync(await buffer(tar), { level: 9 }));
}
