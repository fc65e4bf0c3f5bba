#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";

// Loading modules would otherwise swell V8's young heap, and optimising fetch's WebAssembly parser would take
// more still. A gateway that mostly waits needs neither, so both are set before anything is loaded.
setFlagsFromString("--semi-space-growth-factor=1");
setFlagsFromString("--liftoff-only");

const { runProgram } = await import("./program.ts");
await runProgram();
