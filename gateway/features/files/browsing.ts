import { z } from "zod";
import { textUnlessBinary } from "../../../runtime/capabilities/documents/read/text.ts";
import {
  type Located,
  locate,
  needOf,
  pathInput,
  statsOf,
} from "../../../runtime/capabilities/files/locate.ts";
import { type Listed, listInside, readInside } from "../../../runtime/core/files/confined.ts";
import { isSeen, pathIn } from "../../../runtime/core/files/folders.ts";
import { containerOf, DOCUMENT_NAME, imageTypeOf } from "../../../runtime/core/files/media-types.ts";
import { isoTime } from "../../../runtime/core/local-time.ts";
import type { ApiDeps } from "../../feature.ts";
import { accessOf, demand, groupsOf, nextOffset, pageSchema, whereSchema } from "../../http/access.ts";
import { workspaceField } from "../../http/own-chat.ts";
import { type Route, route } from "../../http/route.ts";
import { isWritable } from "./changes.ts";
import { orNotFound, readableFile } from "./download.ts";

const MAX_PREVIEW_BYTES = 200_000;

const factsSchema = z.object({ size: z.int().nullable(), changed_at: z.iso.datetime().nullable() });
const NO_FACTS = { size: null, changed_at: null };

export function fileBrowsingRoutes(deps: ApiDeps): Route[] {
  const { workspaces } = deps.runtime;
  return [
    route({
      name: "listPlaces",
      summary: "The folders that the caller's own chat sees, and for an owner each group's",
      method: "GET",
      path: "/api/v1/places",
      access: "person",
      input: z.strictObject({ workspace_id: workspaceField }),
      output: z.array(
        z.object({
          kind: z.enum(["own", "shared", "attached", "group"]).describe("All but `attached` have memory too"),
          title: z.string().describe("A group's, or a folder's name"),
          path: z.string().describe("What its paths start with"),
          group: z.int().nullable(),
        }),
      ),
      async handle(where, { caller }) {
        const { chat } = await accessOf(caller, where, deps);
        const { own, others } = workspaces.foldersOf(chat);
        return [
          ...[own, ...others].flatMap(({ kind, name }) =>
            kind === "provided" ? [] : { kind, title: name, path: name && `${name}/`, group: null },
          ),
          ...groupsOf(caller, chat, deps).map(({ id, title, address }) => {
            return { kind: "group" as const, title: title || address, path: "", group: id };
          }),
        ];
      },
    }),
    route({
      name: "listFiles",
      summary: "A folder: its folders and then its files, by name. What a rule denies is not named",
      method: "GET",
      path: "/api/v1/files",
      access: "person",
      input: pageSchema.extend({
        path: z.string().max(1000).default("").describe("Empty for the chat's own folder"),
      }),
      output: z.object({
        items: z.array(
          factsSchema.extend({
            name: z.string(),
            kind: z.enum(["folder", "file", "other"]).describe("A link is `other`"),
            is_writable: z.boolean(),
          }),
        ),
        is_writable: z.boolean().describe("Whether the caller can upload to it"),
        next: nextOffset,
      }),
      async handle({ path, offset, limit, ...where }, { caller }) {
        const access = await accessOf(caller, where, deps);
        const { chat } = access;
        const folders = workspaces.foldersOf(chat);
        const place = locate(path || ".", folders);
        const self = inside(place, { name: "", kind: "folder" });
        demand(access, needOf("files.read", self, chat));

        const { compare } = new Intl.Collator("en", { numeric: true });
        const all = orNotFound(place, () => listInside(place.folder.root, place.relative))
          .filter(({ name }) => place.path !== "" || !folders.reserved.includes(name))
          .sort(
            (a, b) => Number(b.kind === "folder") - Number(a.kind === "folder") || compare(a.name, b.name),
          );
        const items = all.slice(offset, offset + limit).flatMap((listed) => {
          const item = inside(place, listed);
          if (!isSeen(item.folder, item.relative) || access.isDenied(needOf("files.read", item, chat)))
            return [];
          const facts = listed.kind === "file" ? factsOf(item) : NO_FACTS;
          return { ...listed, ...facts, is_writable: isWritable(item, access) };
        });
        const next = all.length > offset + limit ? offset + limit : null;
        return { items, is_writable: isWritable(self, access), next };
      },
    }),
    route({
      name: "previewFile",
      summary: "What a file is, going by its content, and the first 200 kB of a text",
      method: "GET",
      path: "/api/v1/files/preview",
      access: "person",
      input: whereSchema.extend({ path: pathInput }),
      output: factsSchema.extend({
        image_type: z.string().nullable().describe("For PNG, JPEG, GIF and WebP"),
        text: z.string().nullable(),
        is_whole: z.boolean(),
        is_document: z.boolean().describe("A PDF or an Office file, whose text is at `…/document`"),
      }),
      async handle({ path, ...where }, { caller }) {
        const file = readableFile(path, await accessOf(caller, where, deps), deps);
        const { bytes, whole } = orNotFound(file, () =>
          readInside(file.folder.root, file.relative, MAX_PREVIEW_BYTES),
        );
        const image_type = imageTypeOf(bytes) ?? null;
        const container = containerOf(file.relative, bytes);
        return {
          ...factsOf(file),
          image_type,
          text: image_type ? null : (textUnlessBinary(bytes) ?? null),
          is_whole: whole,
          is_document: container === "pdf" || (container !== undefined && DOCUMENT_NAME.test(file.relative)),
        };
      },
    }),
  ];
}

/** As rules see it: a folder's path ends in a slash. */
function inside({ folder, relative: parent }: Located, { name, kind }: Listed): Located {
  const joined = [parent, name].filter(Boolean).join("/");
  const relative = kind === "folder" && joined ? `${joined}/` : joined;
  return { folder, relative, path: pathIn(folder, relative) };
}

/** A file that cannot be opened is listed all the same. */
function factsOf(file: Located): z.infer<typeof factsSchema> {
  const stats = statsOf(file);
  return stats ? { size: Number(stats.size), changed_at: isoTime(Number(stats.mtimeMs)) } : NO_FACTS;
}
