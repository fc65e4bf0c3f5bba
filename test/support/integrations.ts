import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const { resolve } = createRequire(import.meta.url);

export const EVERYTHING = resolve("@modelcontextprotocol/server-everything/dist/index.js");
export const FILESYSTEM = resolve("@modelcontextprotocol/server-filesystem/dist/index.js");
export const UNRULY = fileURLToPath(new URL("../fakes/mcp/unruly.mjs", import.meta.url));
export const LOOPBACK_ONLY = new URL("../fakes/mcp/loopback.mjs", import.meta.url).href;

export const program = (...words: string[]) => ({ command: [process.execPath, ...words] });
export const mcp = (name: string, input: object = {}) => ({
  name: "tool_call",
  input: { name, arguments: input },
});
export const search = (query: string) => ({ name: "tool_search", input: { query } });
export const ALLOW_ALL = [{ allow: "mcp.*" }];
