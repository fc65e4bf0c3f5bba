import { execFileSync } from "node:child_process";

/** The tests of the real process run the bundle, so it is made anew before them. None reads the type declarations. */
export default function build(): void {
  execFileSync(process.execPath, ["build.mjs"], { stdio: "inherit" });
}
