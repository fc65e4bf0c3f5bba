import { execSync } from "node:child_process";

/** The tests of the real process run what `npm run build` makes, so it is made anew before them. */
export default function build(): void {
  execSync("npm run --silent build", { stdio: "inherit" });
}
