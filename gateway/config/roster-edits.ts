/** Edits the people and groups in `foyer.yaml`, so that the file does not undo an owner's decision made elsewhere. */
import { isMap, isScalar, isSeq } from "yaml";
import type { Rule } from "../../runtime/core/permissions/rules.ts";
import { parseAddress } from "../address.ts";
import type { Config } from "./config.ts";
import type { ConfigDocument } from "./document.ts";

export function unlistAccount(document: ConfigDocument, address: string): void {
  const { channel, id } = parseAddress(address);
  const section = childOf(childOf(document.yaml.contents, "channels"), channel);

  for (const list of [childOf(section, "owners"), childOf(section, "members")]) {
    if (isSeq(list)) list.items = list.items.filter((item) => !isSame(item, id));
    if (isScalar(list))
      list.value = String(list.value)
        .split(/[\s,]+/)
        .filter((item) => !isSame(item, id))
        .join(", ");
  }
}

export function unlistGroup(document: ConfigDocument, address: string): void {
  const { channel, id } = parseAddress(address);
  const chats = childOf(childOf(childOf(document.yaml.contents, "channels"), channel), "chats");
  if (isMap(chats)) chats.items = chats.items.filter((pair) => !isSame(pair.key, id));
}

export function unlistRules(
  document: ConfigDocument,
  { rules }: Config,
  matches: (rule: Rule) => boolean,
): void {
  const list = childOf(document.yaml.contents, "permissions");
  if (!isSeq(list)) return;
  // An empty item made no rule.
  const written = list.items.filter((item) => !isScalar(item));
  const gone = written.filter((_, index) => rules[index] !== undefined && matches(rules[index]));
  list.items = list.items.filter((item) => !gone.includes(item));
}

function childOf(node: unknown, key: string): unknown {
  return isMap(node) ? node.items.find((pair) => isSame(pair.key, key))?.value : undefined;
}

function isSame(written: unknown, text: string): boolean {
  return String(written).trim().toLowerCase() === text.toLowerCase();
}
