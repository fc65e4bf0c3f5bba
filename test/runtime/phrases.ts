import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { parseAst } from "vitest/node";

/** The catalogue key of every phrase in the source, as xgettext would collect them. */
export function phraseKeys(tag = "say", folders = ["runtime", "gateway"]): string[] {
  const keys = new Set<string>();
  const visit = (node) => {
    if (node?.type === "TaggedTemplateExpression" && node.tag.name === tag) {
      const pieces = node.quasi.quasis.map((piece) => piece.value.cooked);
      keys.add(pieces.reduce((text, piece, index) => `${text}{${index - 1}}${piece}`));
    }
    if (node && typeof node === "object") Object.values(node).forEach(visit);
  };

  for (const folder of folders) {
    for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
      const source = /\.tsx?$/.test(file) ? readFileSync(join(folder, file), "utf8") : "";
      if (source.includes(`${tag}\``))
        visit(parseAst(transformSync(source, { loader: file.endsWith("x") ? "tsx" : "ts" }).code));
    }
  }
  return [...keys];
}
