// Bundles Foyer, since Node spends most of a start finding and linking a thousand small modules.
// What is imported lazily stays in chunks of its own.
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "rolldown";
import { buildApps } from "./apps/build.mjs";
import { buildInterface } from "./desktop-lite/ui/build.mjs";

/** It replaces `dist` at the end, so that a build that fails leaves the last one in place. */
const STAGE = "dist.next";

/** Each list is bundled apart, so that a worker or a client loads none of the gateway. */
const PROGRAMS = [
  ["gateway/cli/main", "channels/port"],
  ["desktop-lite/client/client"],
  ["runtime/capabilities/documents/worker/main"],
  ["runtime/core/store/side-thread", "gateway/http/upload-thread"],
];

/** The lazy imports, beside the features' own, that open one of the moments at which much is loaded. */
const MOMENTS = {
  "gateway/cli/run.ts": "always",
  "gateway/cli/program.ts": "cli",
  "gateway/cli/start.ts": "start",
  "gateway/http/app.ts": "api",
};

const EXTERNAL = [
  // Native code, and what reads files of its own.
  "sqlite-vec",
  "@napi-rs/canvas",
  "pdfjs-dist",
  "playwright-core",
  // These have to share one copy of undici.
  "@slack/bolt",
  "undici",
  "encoding-sniffer",
  // discord.js does without it.
  "zlib-sync",
  // Fastify loads these only for JSON Schema and for `inject`, and Foyer uses neither.
  "@fastify/ajv-compiler",
  "@fastify/fast-json-stringify-compiler",
  "light-my-request",
];

rmSync(STAGE, { recursive: true, force: true });
const chunks = (await Promise.all(PROGRAMS.map(bundle))).flat();
const sources = Object.fromEntries(
  chunks.map(({ fileName, moduleIds }) => [join("dist", fileName), moduleIds.map((id) => relative(".", id))]),
);
const inputs = [
  ...Object.values(sources).flat(),
  ...(await buildInterface(join(STAGE, "ui"))),
  ...(await buildApps(join(STAGE, "apps"))),
];
const folders = inputs
  .map((path) => relative(".", path))
  .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
writeFileSync(join(STAGE, "LICENSES.txt"), [...new Set(folders)].sort().map(licenceOf).join("\n\n\n"));
// Which sources each chunk holds, for the tests. It is not packed.
writeFileSync(join(STAGE, "meta.json"), JSON.stringify(sources));
chmodSync(join(STAGE, "gateway/cli/main.js"), 0o755);
rmSync("dist", { recursive: true, force: true });
renameSync(STAGE, "dist");

async function bundle(entries) {
  const chunkOf = new Map();
  const { output } = await build({
    input: Object.fromEntries(entries.map((entry) => [entry, `${entry}.ts`])),
    platform: "node",
    external: (id) => EXTERNAL.some((name) => id === name || id.startsWith(`${name}/`)),
    resolve: {
      alias: {
        // Feishu's SDK sheds its REST client only as an ES module, and even then reads `__dirname`.
        "@larksuiteoapi/node-sdk": "@larksuiteoapi/node-sdk/es/index.js",
        // The same code as ES modules, which start faster than its seventy CommonJS files.
        yaml: join(import.meta.dirname, "node_modules/yaml/browser/index.js"),
      },
    },
    transform: { target: "node20", define: { __dirname: "import.meta.dirname" } },
    preserveEntrySignatures: "allow-extension",
    // main.ts imports some of Node's modules only to have them loaded early.
    treeshake: { moduleSideEffects: [{ test: /^node:/, sideEffects: true }] },
    checks: { eval: false, ineffectiveDynamicImport: false },
    plugins: [assignChunks(chunkOf), requireSqlite(), inOneByte()],
    output: {
      dir: STAGE,
      chunkFileNames: "chunks/[name]-[hash].js",
      codeSplitting: {
        includeDependenciesRecursively: false,
        groups: [{ debugName: "moments", name: (id) => chunkOf.get(id) }],
      },
      // V8 scans all of a chunk at the start and keeps it in memory. Functions keep their names, for stack traces.
      minify: {
        mangle: { keepNames: true },
        compress: false,
        codegen: { removeWhitespace: true, asciiOnly: true },
      },
      comments: false,
    },
  });
  return output;
}

/** When a lazy import is made, if that is at the same moment as many others. */
function momentOf({ id, dynamicImporters }) {
  const file = relative(".", id);
  const isPartOfFeature = dynamicImporters.some((importer) =>
    /^gateway\/(features|operations)\/\w+\/(index|service)\.ts$/.test(relative(".", importer)),
  );
  if (!isPartOfFeature) return MOMENTS[file];
  if (/^runtime\/|(checks|removal)\.ts$/.test(file)) return undefined;
  return /cli\b/.test(file) ? "cli" : /(config|commands|service)\.ts$/.test(file) ? "start" : "api";
}

/** Joins what is loaded at one moment. Left to itself, the bundler would cut that into 150 small, slow files. */
function assignChunks(chunkOf) {
  return {
    name: "assign-chunks",
    buildEnd() {
      const lazy = [...this.getModuleIds()]
        .map((id) => this.getModuleInfo(id))
        .filter(({ dynamicImporters }) => dynamicImporters.length > 0);
      const [always, cli, start, api, others] = ["always", "cli", "start", "api", undefined].map((moment) => {
        const needed = new Set(lazy.filter((module) => momentOf(module) === moment).map(({ id }) => id));
        for (const id of needed)
          for (const imported of this.getModuleInfo(id).importedIds) needed.add(imported);
        return needed;
      });
      for (const id of this.getModuleIds()) {
        if (this.getModuleInfo(id).isEntry) continue;
        if (always.has(id) || (start.has(id) && cli.has(id))) chunkOf.set(id, "common");
        else if (start.has(id)) chunkOf.set(id, "start");
        else if (!others.has(id) && cli.has(id) !== api.has(id)) chunkOf.set(id, cli.has(id) ? "cli" : "api");
      }
    },
  };
}

/** The driver stays outside, for its native code. An `import` of it would have Node load a parser to find its exports. */
function requireSqlite() {
  const id = "\0better-sqlite3";
  const code = `import { createRequire } from "node:module";
    export default createRequire(import.meta.url)("better-sqlite3");`;
  return {
    name: "require-sqlite",
    resolveId: (source) => (source === "better-sqlite3" ? id : null),
    load: (loaded) => (loaded === id ? code : null),
  };
}

/**
 * One wide character makes V8 keep a whole chunk at two bytes a character. The bundler escapes them everywhere but
 * in regular expressions and tagged templates, where an escape means the same, unless the tag reads the raw text.
 */
function inOneByte() {
  const escaped = (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return {
    name: "in-one-byte",
    generateBundle(_options, chunks) {
      for (const chunk of Object.values(chunks))
        if (!/String\.raw`[^`]*[\u0100-\uffff]|\\[\u0100-\uffff]/.test(chunk.code))
          chunk.code = chunk.code.replace(/[\u0100-\uffff]/g, escaped);
    },
  };
}

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(join(folder, file), "utf8")),
  ].join("\n\n");
}
