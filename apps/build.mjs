import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Builds the task board, and what is put before every built app's page, each as one file. Gives the paths of what went in. */
export async function buildApps(folder) {
  const [prelude, tasks] = await Promise.all(["kit/prelude.ts", "tasks/main.tsx"].map(bundle));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "prelude.html"), `${prelude.head}${prelude.script}\n`);
  writeFileSync(join(folder, "tasks.html"), `${tasks.head}<main></main>${tasks.script}\n`);
  return [...prelude.inputs, ...tasks.inputs];
}

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    entryPoints: [fileURLToPath(new URL(entry, import.meta.url))],
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    charset: "utf8",
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    metafile: true,
    logLevel: "warning",
  });
  const [style, script] = [".css", ".js"].map(
    (end) => outputFiles.find(({ path }) => path.endsWith(end)).text,
  );
  return {
    head: `<!doctype html><meta charset="utf-8"><style>${style}</style>`,
    script: `<script>${script}</script>`,
    inputs: Object.keys(metafile.inputs),
  };
}
