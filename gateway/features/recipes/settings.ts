/** A recipe's entries in `foyer.yaml`: servers, APIs, apps, actions, triggers and rules. */
import { isCollection, isMap, isNode, isSeq } from "yaml";
import { z } from "zod";
import type { ConfigDocument, Path } from "../../config/document.ts";
import type { Filler } from "./filling.ts";
import { fingerprint, type Piece, type PieceState, standingOf } from "./installed.ts";
import { type Manifest, SECTION_KEYS, SECTIONS, type Section } from "./manifest.ts";

const entries = z.record(z.string(), z.record(z.string(), z.unknown())).catch({});
const writtenSchema = z.object({
  mcp: entries,
  apis: entries,
  apps: entries,
  actions: entries,
  triggers: entries,
  permissions: z.array(z.record(z.string(), z.string())).catch([]),
});
export type Written = z.infer<typeof writtenSchema>;
export type WrittenRule = Written["permissions"][number];

/** Filled in, and with the path that each has in the recipe. */
export interface Additions {
  readonly entries: readonly {
    readonly section: Section;
    readonly name: string;
    readonly settings: object;
  }[];
  readonly rules: readonly { readonly path: Path; readonly settings: object }[];
}

export function writtenIn(document: ConfigDocument): Written {
  return writtenSchema.parse(document.written());
}

export function additionsOf(manifest: Manifest, filler: Filler): Additions {
  return {
    entries: SECTION_KEYS.flatMap((section) =>
      Object.entries(manifest[section]).flatMap(([name, entry]) => {
        const settings = filler.entry(entry, [section, name]);
        return settings ? [{ section, name: filler.key(name, [section]), settings }] : [];
      }),
    ),
    rules: manifest.permissions.flatMap((rule, index) => {
      const path = ["permissions", index];
      const settings = filler.entry(rule, path);
      return settings ? [{ path, settings }] : [];
    }),
  };
}

/** A rule has no name, so a comment says whose it is. */
export function markOf(workspace: string, recipe: string): string {
  return `recipe ${workspace}/${recipe}`;
}

export function addTo(document: ConfigDocument, { entries, rules }: Additions, mark: string): void {
  for (const { section, name, settings } of entries) document.setEntry([section, name], settings);
  for (const { settings } of rules) document.append("permissions", settings, mark);
}

export function ruleInWords({ allow, deny, resource, who, where, until }: WrittenRule): string {
  return [
    allow ? `allow ${allow}` : `deny ${deny}`,
    resource && `on ${resource}`,
    `for ${who ?? "anyone"}`,
    where ? `in ${where}` : "anywhere",
    until && `until ${until}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The key under which an entry is written, in whatever letter case. */
export function keyOf(written: Written, section: Section, name: string): string | undefined {
  return Object.keys(written[section]).find((key) => key.toLowerCase() === name.toLowerCase());
}

/** Finds an installed recipe's pieces in the file as it is now, and takes them out. */
export class InstalledEntries {
  private readonly written: Written;
  private readonly rules: { node: unknown; hash: string; mark: string | undefined }[];
  private readonly claimed = new Map<Piece, unknown>();

  constructor(
    private readonly document: ConfigDocument,
    private readonly mark: string,
    pieces: readonly Piece[],
  ) {
    this.written = writtenIn(document);
    const list = document.yaml.get("permissions");
    this.rules = (isSeq(list) ? list.items.filter(isMap) : []).map((node, index) => ({
      node,
      hash: fingerprint(this.written.permissions[index] ?? null),
      mark: node.comment?.match(/recipe \S+\/\S+/)?.[0],
    }));

    for (const piece of pieces.filter(({ kind }) => kind === "rule")) {
      const alike = this.unclaimed().filter(({ hash }) => hash === piece.hash);
      // A tool that rewrites the file drops its comments.
      const found =
        alike.find((rule) => rule.mark === mark) ?? alike.find((rule) => !rule.mark && !piece.hadTwin);
      if (found) this.claimed.set(piece, found.node);
    }
  }

  standingOf(piece: Piece): PieceState {
    if (piece.kind !== "rule") {
      const { section, key } = this.placeOf(piece) ?? {};
      return standingOf(piece, section && key && this.written[section][key]);
    }
    if (this.claimed.has(piece)) return "unchanged";
    return this.unclaimed().some(({ mark }) => mark === this.mark) ? "changed" : "gone";
  }

  remove(piece: Piece): void {
    const { yaml } = this.document;
    const place = this.placeOf(piece);
    const key = place?.section ?? "permissions";
    const parent = yaml.get(key);
    if (isSeq(parent)) parent.items = parent.items.filter((item) => item !== this.claimed.get(piece));
    else if (place) yaml.deleteIn([place.section, place.key]);

    if (!isCollection(parent) || parent.items.length > 0) return;
    const heading = isMap(yaml.contents) && yaml.contents.items.find(({ value }) => value === parent)?.key;
    const hasComments = [parent, heading].some(
      (node) => isNode(node) && (node.comment || node.commentBefore),
    );
    if (!hasComments) yaml.delete(key);
  }

  private unclaimed(): InstalledEntries["rules"] {
    const taken = new Set(this.claimed.values());
    return this.rules.filter(({ node }) => !taken.has(node));
  }

  private placeOf({ kind, name }: Piece): { section: Section; key: string } | undefined {
    const section = SECTION_KEYS.find((candidate) => SECTIONS[candidate] === kind);
    const key = section && keyOf(this.written, section, name);
    return section && key ? { section, key } : undefined;
  }
}
