import { z } from "zod";
import { configSection } from "../../config/config.ts";
import { expandTilde } from "../../config/home.ts";
import { section, wholeNumber, yesOrNo } from "../../config/values.ts";

const browserSchema = section({
  command: z.string().min(1).transform(expandTilde).optional(),
  sandbox: yesOrNo.default(true),
  idleMinutes: wholeNumber(1, 1440).default(15),
  maxOpen: wholeNumber(1, 100).default(3),
}).prefault({});

export const browserSection = configSection({ key: "browser", schema: browserSchema });
