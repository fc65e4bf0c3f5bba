import { createReadStream } from "node:fs";
import { locate, needOf, pathInput } from "../../runtime/capabilities/files/locate.ts";
import { codeOf } from "../../runtime/core/errors.ts";
import { openInside } from "../../runtime/core/files/confined.ts";
import { say } from "../../runtime/core/language/phrase.ts";
import { type ApiParts, bytesRoute, NotFound, type Route } from "./route.ts";
import { demand, standpointOf, whereSchema } from "./standpoint.ts";

export function downloadRoutes(parts: ApiParts): Route[] {
  return [
    bytesRoute({
      name: "downloadFile",
      summary: "The bytes of a file that the caller's chat sees",
      method: "GET",
      path: "/api/v1/files/content",
      access: "person",
      input: whereSchema.extend({ path: pathInput.describe("As a tool in that chat spells it") }),
      async handle({ path, ...where }, { caller }) {
        const standpoint = await standpointOf(caller, where, parts);
        const file = locate(path, parts.runtime.workspaces.foldersOf(standpoint.chat));
        demand(standpoint, needOf("files.read", file, standpoint.chat));
        try {
          return createReadStream("", { fd: openInside(file.folder.root, file.relative) });
        } catch (error) {
          throw codeOf(error) === "ENOENT" ? new NotFound(say`\`${file.path}\` does not exist.`) : error;
        }
      },
    }),
  ];
}
