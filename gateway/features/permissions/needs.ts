/** What the tools would put to the gate for a scope and a resource. No file is looked at, so none is given away. */

import { posix } from "node:path";
import { needOf } from "../../../runtime/capabilities/files/locate.ts";
import { isAtHome, OWN_ACCOUNT } from "../../../runtime/capabilities/integrations/plan.ts";
import { entryRefIn, needOf as memoryNeed } from "../../../runtime/capabilities/memory/entry-refs.ts";
import { isPersonal } from "../../../runtime/capabilities/memory/writing-tools.ts";
import { postNeed } from "../../../runtime/capabilities/posting/index.ts";
import { freeNeed, isInAudience, readNeed } from "../../../runtime/capabilities/recall/audience.ts";
import { isGroup } from "../../../runtime/core/chats/chats.ts";
import type { Folder } from "../../../runtime/core/files/folders.ts";
import type { PermissionRequest } from "../../../runtime/core/permissions/request.ts";
import type { Asker } from "../../../runtime/core/permissions/rules.ts";
import { SHARED, SKILLS } from "../../../runtime/core/workspaces.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import { BadFields } from "../../http/failures.ts";
import { chatWith } from "./names.ts";
import { say } from "./phrases.ts";

/** The cases in which a call needs less than it does in general. */
export const EXCEPTIONS = ["new_file", "new_entry", "known_link", "their_group", "voice_note"] as const;

export interface Sample {
  /** All of these have to be allowed. */
  readonly needs: readonly [PermissionRequest, ...PermissionRequest[]];
  readonly exception?: { readonly name: (typeof EXCEPTIONS)[number]; readonly need: PermissionRequest };
}

const FREE = /^((people|schedules|tasks|report)\.read|apps\.(open|write)|work\.\w+|tools\.search)$/;
const ALWAYS_ASKED = /^(instructions\.write|apps\.(install|allow))$/;
const ON_HOSTS = /^(web\.(fetch|open)|browser\.\w+|shell\.connect)$/;
const OWN: Folder = { kind: "own", name: "", root: "" };

/** Undefined where the chat does not have that folder or service at all, whatever the rules say. */
export function sampleOf(scope: string, typed: string, asker: Asker, runtime: Runtime): Sample | undefined {
  const resource = ON_HOSTS.test(scope) ? hostOf(typed) : typed;
  const need = { scope, resource, free: FREE.test(scope), alwaysAsk: ALWAYS_ASKED.test(scope) };
  const settings = runtime.settings();

  switch (scope.split(".")[0]) {
    case "files":
    case "memory":
      return onPath(need, asker, runtime);
    case "chat":
      return onChat(need, asker, runtime);
    case "mcp":
      return onServer(need, asker, runtime);
    case "web":
      return scope === "web.search" ? { needs: [need] } : onPage(need, runtime);
    case "browser":
      return { needs: [{ ...need, reads: true }] };
    case "api":
      return asker.chat.external ? undefined : { needs: [{ ...need, reads: true }] };
    case "shell": {
      const running = { scope: "shell.run", resource: "", alwaysAsk: !settings.shell.sandbox };
      const reads = settings.web.privateHosts.includes(resource);
      return { needs: scope === running.scope ? [running] : [{ ...need, reads }, running] };
    }
    case "schedules":
      return { needs: [{ ...need, personal: true, alwaysAsk: resource === "watch" }] };
    case "instructions":
      return { needs: [{ ...need, personal: !asker.chat.external }] };
    case "integrations":
      return {
        needs: [
          settings.mcp.some(({ name }) => name === resource)
            ? { ...need, free: true }
            : { ...need, alwaysAsk: true },
        ],
      };
    default:
      return scope === "media.transcribe" ? freeIn("voice_note", need) : { needs: [need] };
  }
}

function freeIn(name: (typeof EXCEPTIONS)[number], need: PermissionRequest): Sample {
  return { needs: [need], exception: { name, need: { ...need, free: true } } };
}

function hostOf(typed: string): string {
  const address = typed.includes("://") ? typed : `https://${typed}`;
  if (!URL.canParse(address)) throw new BadFields({ resource: say`Give a site, such as \`example.com\`.` });
  return new URL(address).hostname;
}

/** Both scopes are ways to the same call: a link that the asker wrote is fetched under `web.open`. */
function onPage({ scope, resource }: PermissionRequest, { settings }: Runtime): Sample {
  const need = { scope: "web.fetch", resource, reads: settings().web.privateHosts.includes(resource) };
  const known = { ...need, alternative: { ...need, scope: "web.open" } };
  return scope === "web.open"
    ? { needs: [known] }
    : { needs: [need], exception: { name: "known_link", need: known } };
}

function onPath(
  { scope, resource }: PermissionRequest,
  { chat }: Asker,
  runtime: Runtime,
): Sample | undefined {
  const [first = "", ...rest] = posix.normalize(resource).split("/");
  if (["", ".", ".."].includes(first))
    throw new BadFields({
      resource: say`Give a path such as \`shared/plan.md\`, or \`notes.md\` in the chat's own folder.`,
    });

  const isMemory = scope.startsWith("memory.");
  const { workspaces, settings } = runtime;
  const reserved = isMemory ? [SHARED] : [SHARED, SKILLS, ...settings().folders.map(({ name }) => name)];
  const skills: Folder[] = scope === "files.write" ? [] : [{ kind: "provided", name: SKILLS, root: "" }];
  const folders = isMemory ? workspaces.memoryOf(chat) : [...workspaces.teamFoldersOf(chat), ...skills];
  const folder = reserved.includes(first) ? folders.find(({ name }) => name === first) : OWN;
  if (!folder) return undefined;

  const isOwn = folder === OWN;
  const relative = (isOwn ? [first, ...rest] : rest).join("/");
  if (scope === "memory.read" || scope === "memory.write") {
    const ref = entryRefIn(folder, relative);
    const need = { ...memoryNeed(scope, ref), personal: isPersonal("rewrite", ref, chat, false) };
    return isOwn ? freeIn("new_entry", need) : { needs: [need] };
  }
  const need = needOf(scope === "files.write" ? scope : "files.read", { folder, relative }, chat);
  if (scope === "files.send") return { needs: [{ ...need, scope, free: isOwn }] };
  return isOwn ? freeIn("new_file", need) : { needs: [need] };
}

/** Without a resource it is about the chat itself. */
function onChat(
  { scope, resource }: PermissionRequest,
  { chat: here }: Asker,
  runtime: Runtime,
): Sample | undefined {
  const chat = resource ? chatWith(resource, runtime.repos) : here;
  if (!chat) return undefined;
  if (scope === "chat.post") return { needs: [postNeed({ chat, thread: "" })] };

  if (chat === here || isInAudience(chat, here, runtime)) return { needs: [freeNeed(here)] };
  const need = { ...readNeed(chat), resource, alwaysAsk: here.external };
  return !isGroup(here) && chat.mode === "listen" ? freeIn("their_group", need) : { needs: [need] };
}

function onServer({ scope }: PermissionRequest, asker: Asker, { integrations }: Runtime): Sample | undefined {
  const connection = integrations
    .visibleTo(asker)
    .find(({ server }) => scope.startsWith(`mcp.${server.name}.`));
  if (!connection) return undefined;
  const { personal } = connection.server;
  const resource = personal ? OWN_ACCOUNT : "";
  return { needs: [{ scope, resource, personal, reads: true, alwaysAsk: personal && !isAtHome(asker) }] };
}
