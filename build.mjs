// Bundles Foyer, since Node spends most of a start finding and linking a thousand small modules.
// What is imported lazily stays in chunks of its own.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { buildApps } from "./apps/build.mjs";
import { buildInterface } from "./desktop-lite/ui/build.mjs";

/** It replaces `dist` at the end, so that a build that fails leaves the last one in place. */
const STAGE = "dist.next";

rmSync(STAGE, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [
    "gateway/cli/main.ts",
    "channels/port.ts",
    "desktop-lite/client/client.ts",
    "runtime/capabilities/documents/worker/main.ts",
  ],
  outdir: STAGE,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // Native code, what reads files of its own, and the packages that have to share one copy of undici.
  external: [
    "better-sqlite3",
    "sqlite-vec",
    "@napi-rs/canvas",
    "pdfjs-dist",
    "playwright-core",
    "@slack/bolt",
    "undici",
  ],
  alias: {
    // Feishu's SDK sheds its REST client only as an ES module, and even then reads `__dirname`.
    "@larksuiteoapi/node-sdk": "@larksuiteoapi/node-sdk/es/index.js",
    // The same code as ES modules, which start faster than its seventy CommonJS files.
    yaml: "./node_modules/yaml/browser/index.js",
  },
  define: { __dirname: "import.meta.dirname" },
  // The CommonJS packages in the bundle require Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  // V8 scans all of a chunk at the start and keeps it in memory. Names stay, for the sake of stack traces.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: "none",
  plugins: [onlyEnglishZod()],
  metafile: true,
  logLevel: "warning",
});

const inputs = [
  ...Object.keys(metafile.inputs),
  ...(await buildInterface(join(STAGE, "ui"))),
  ...(await buildApps(join(STAGE, "apps"))),
];
const folders = inputs
  .map((path) => relative(".", path))
  .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
writeFileSync(join(STAGE, "LICENSES.txt"), [...new Set(folders)].sort().map(licenceOf).join("\n\n\n"));
// Which sources each chunk holds, for esbuild's analyser and for the tests. It is not packed.
writeFileSync(join(STAGE, "meta.json"), JSON.stringify(metafile).replaceAll(`${STAGE}/`, "dist/"));
rmSync("dist", { recursive: true, force: true });
renameSync(STAGE, "dist");

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8")),
  ].join("\n\n");
}

/** `z.locales` would bring in its messages in fifty languages, which is a third of it. */
function onlyEnglishZod() {
  const contents = 'export { default as en } from "./en.js";';
  return {
    name: "only-english-zod",
    setup: (bundler) =>
      bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents })),
  };
}
