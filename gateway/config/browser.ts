import { z } from "zod";
import { expandTilde } from "./home.ts";
import { section, wholeNumber, yesOrNo } from "./values.ts";

export const browserSchema = section({
  command: z.string().min(1).transform(expandTilde).optional(),
  sandbox: yesOrNo.default(true),
  idleMinutes: wholeNumber(1, 1440).default(15),
  maxOpen: wholeNumber(1, 100).default(3),
}).prefault({});
