import { createRequire } from "node:module";

/** A package can import its own manifest by name only through `exports`, so `imports` names it instead. */
export const VERSION: string = createRequire(import.meta.url)("#package").version;
