/** Imported before the standard's library, whose schemas would otherwise try `eval`, which the page's policy reports. */
import { config } from "zod/v4/core";

config({ jitless: true });
