import { TELEGRAM } from "../fakes/telegram/index.ts";
import { conformance } from "./suite.ts";

conformance(TELEGRAM);
