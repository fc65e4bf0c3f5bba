import { SLACK } from "../fakes/slack/index.ts";
import { conformance } from "./suite.ts";

conformance(SLACK);
