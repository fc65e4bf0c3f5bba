import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { parseAst } from "vitest/node";

export function sourcesIn(...folders: string[]): string[] {
  return folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((file) => /\.tsx?$/.test(file))
      .map((file) => join(folder, file))
      .sort(),
  );
}

/** The key of every phrase in some files, as xgettext would collect them. */
export function phraseKeys(tag: string, files: string[]): string[] {
  const keys = new Set<string>();
  const visit = (node) => {
    if (node?.type === "TaggedTemplateExpression" && node.tag.name === tag) {
      const pieces = node.quasi.quasis.map((piece) => piece.value.cooked);
      keys.add(pieces.reduce((text, piece, index) => `${text}{${index - 1}}${piece}`));
    }
    if (node && typeof node === "object") Object.values(node).forEach(visit);
  };

  for (const file of files) {
    const source = readFileSync(file, "utf8");
    if (source.includes(`${tag}\``))
      visit(parseAst(transformSync(source, { loader: file.endsWith("x") ? "tsx" : "ts" }).code));
  }
  return [...keys];
}
