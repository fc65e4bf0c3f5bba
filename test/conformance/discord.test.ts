import { DISCORD } from "../fakes/discord/index.ts";
import { conformance } from "./suite.ts";

conformance(DISCORD);
