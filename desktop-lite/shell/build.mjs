import { cpSync, rmSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, external: ["electron"], outdir: "dist", logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
cpSync("assets", "dist", { recursive: true });
await build({ ...common, entryPoints: ["src/main.ts"], platform: "node", format: "esm" });
// A sandboxed preload script is one CommonJS file, and a page from the disk loads no modules.
await build({ ...common, entryPoints: ["src/preload.ts"], format: "cjs", outExtension: { ".js": ".cjs" } });
await build({ ...common, entryPoints: ["src/pairing-page.ts"], format: "iife" });
