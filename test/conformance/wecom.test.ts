import { WECOM } from "../fakes/wecom/index.ts";
import { conformance } from "./suite.ts";

conformance(WECOM);
