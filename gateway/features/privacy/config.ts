import { z } from "zod";
import type { RetentionSettings } from "../../../runtime/core/data/sweep.ts";
import { configSection } from "../../config/config.ts";
import { section, wholeNumber } from "../../config/values.ts";

const MAX_DAYS = 36_500;

function days(usual: number, least = 1): z.ZodDefault<z.ZodType<number>> {
  const number = wholeNumber(least, MAX_DAYS);
  return z
    .string()
    .transform((typed, context) => {
      const value = /^for ?ever$/i.test(typed) ? Infinity : number.safeParse(typed).data;
      if (value === undefined)
        context.addIssue(`must be a whole number from ${least} to ${MAX_DAYS}, or forever.`);
      return value ?? z.NEVER;
    })
    .default(usual);
}

const retentionSchema: z.ZodType<RetentionSettings> = section({
  messageDays: days(Infinity),
  attachmentDays: days(Infinity),
  undoDays: days(30),
  resultDays: days(30),
  // A platform can deliver a message again for days, and only its receipt tells.
  historyDays: days(90, 7),
  auditDays: days(365),
  // A budget counts the whole of today, which can be 25 hours long.
  usageDays: days(400, 2),
}).prefault({});

export const retentionSection = configSection({ key: "retention", schema: retentionSchema });
