#!/usr/bin/env node
// Once a flag is changed, V8 refuses the compiled code that Node has for its own modules. So the large ones come first.
import "node:child_process";
import "node:crypto";
import "node:https";
import "node:stream/web";
import { setFlagsFromString } from "node:v8";

// Loading modules would otherwise swell V8's young heap, and optimising fetch's WebAssembly parser would take
// more still. A gateway that mostly waits needs neither, so both are set before the rest is loaded.
setFlagsFromString("--semi-space-growth-factor=1");
setFlagsFromString("--liftoff-only");
// Under load, V8 would let the heap grow to four times what is in use before it collects.
setFlagsFromString("--heap-growing-percent=50");

// Not at the top, where it would be loaded before the flags are set.
void import("./run.ts");
