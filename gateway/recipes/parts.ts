import type { Runtime } from "../../runtime/runtime.ts";
import type { Basics } from "../basics.ts";
import type { Environment, Home } from "../config/home.ts";

export interface RecipeParts {
  readonly basics: Basics;
  readonly runtime: Runtime;
  readonly home: Home;
  readonly environment: Environment;
}
