import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { z } from "zod";
import { type Located, locate, needOf, pathInput } from "../../../runtime/capabilities/files/locate.ts";
import { existsAlready, isProtected, PROTECTED } from "../../../runtime/capabilities/files/transfer.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { readInside } from "../../../runtime/core/files/confined.ts";
import type { ApiDeps } from "../../feature.ts";
import { type AccessContext, accessOf, demand, whereSchema } from "../../http/access.ts";
import { attachmentsSchema } from "../../http/attachments.ts";
import { BadFields, Conflict, Forbidden } from "../../http/failures.ts";
import { type Route, route } from "../../http/route.ts";
import { orNotFound } from "./download.ts";
import { say } from "./phrases.ts";

const MAX_UPLOAD_BYTES = 50_000_000;

export function fileChangeRoutes(deps: ApiDeps): Route[] {
  /** A link is not followed here, since whoever names it does not mean to change what it leads to. */
  function writableFile(path: string, access: AccessContext): Located {
    const folders = deps.runtime.workspaces.foldersOf(access.chat);
    const file = locate(path, folders);
    if (isProtected(file)) throw new Forbidden(PROTECTED);
    demand(access, needOf("files.write", file, access.chat));
    if (file.relative !== posix.join(locate(posix.dirname(path), folders).relative, posix.basename(path)))
      throw new Refusal(say`\`${path}\` is a link or a folder.`);
    return file;
  }

  return [
    route({
      name: "uploadFile",
      summary: "Put a file of up to 50 MB in a folder",
      method: "POST",
      path: "/api/v1/files",
      access: "person",
      carriesFiles: true,
      input: whereSchema.extend({
        path: pathInput,
        data: attachmentsSchema.unwrap().element.shape.data,
        if_exists: z.enum(["refuse", "replace", "rename"]).default("refuse"),
      }),
      output: z.object({ path: z.string() }),
      async handle({ path, data, if_exists, ...where }, call) {
        const access = await accessOf(call.caller, where, deps);
        const content = Buffer.from(data, "base64");
        if (content.length > MAX_UPLOAD_BYTES)
          throw new BadFields({ data: say`A file can have up to 50 MB.` });

        let file = writableFile(path, access);
        for (let copy = 2; if_exists === "rename" && exists(file); copy++)
          file = writableFile(numbered(path, copy), access);
        if (exists(file) && if_exists !== "replace") throw new Conflict(existsAlready(file));

        const id = randomUUID();
        const input = { path: file.path, bytes: content.length, replaces: exists(file) };
        const { contents } = deps.runtime.files.transfers;
        contents.set(id, content);
        await deps.callerTurns
          .dataOf(call, access.chat, { id, name: "file_upload", input })
          .catch((error: unknown) => {
            // Another upload has taken the name meanwhile.
            throw !input.replaces && exists(file) ? new Conflict(existsAlready(file)) : error;
          })
          .finally(() => contents.delete(id));
        return { path: file.path };
      },
    }),
    route({
      name: "deleteFile",
      summary: "Delete a file",
      method: "DELETE",
      path: "/api/v1/files",
      access: "person",
      input: whereSchema.extend({ path: pathInput }),
      output: z.object({ path: z.string() }),
      async handle({ path, ...where }, call) {
        const access = await accessOf(call.caller, where, deps);
        const file = writableFile(path, access);
        const { size } = orNotFound(file, () => readInside(file.folder.root, file.relative, 0));
        const input = { path: file.path, bytes: size };
        await deps.callerTurns.dataOf(call, access.chat, { name: "file_delete", input });
        return { path: file.path };
      },
    }),
  ];
}

export function isWritable(file: Located, { may, chat }: AccessContext): boolean {
  return !isProtected(file) && may(needOf("files.write", file, chat));
}

function exists({ folder, relative }: Located): boolean {
  return readInside(folder.root, relative, 0) !== undefined;
}

function numbered(path: string, copy: number): string {
  const { dir, name, ext } = posix.parse(path);
  return posix.join(dir, `${name} (${copy})${ext}`);
}
