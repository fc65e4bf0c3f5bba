import { FEISHU } from "../fakes/feishu/index.ts";
import { conformance } from "./suite.ts";

conformance(FEISHU);
