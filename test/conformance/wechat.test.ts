import { WECHAT } from "../fakes/wechat/index.ts";
import { conformance } from "./suite.ts";

conformance(WECHAT);
