import { join, resolve } from "node:path";
import { z } from "zod";
import { cronTiming } from "../../../runtime/capabilities/schedules/time/timing.ts";
import { isWithin, realPath } from "../../../runtime/core/files/paths.ts";
import { configSection } from "../../config/config.ts";
import { expandTilde } from "../../config/home.ts";
import { section, wholeNumber, yesOrNo } from "../../config/values.ts";

/** In the home. No backup holds it, and a restore leaves it where it is. */
export const BACKUPS_FOLDER = "backups";

export interface BackupSettings {
  /** A whole path, or one from the home. */
  readonly folder: string;
  readonly cron: string;
  readonly keep: number;
}

const when = z.string().transform((typed, context) => {
  const cron = typed.replace(/^(\d?\d):(\d\d)$/, "$2 $1 * * *");
  try {
    cronTiming(cron, "UTC", 0);
    return cron;
  } catch {
    context.addIssue("must be a time of day such as 03:30, or a cron expression such as 30 3 * * 0.");
    return z.NEVER;
  }
});

function backupsSchema(
  home: string,
  attached: readonly { path: string }[],
): z.ZodType<BackupSettings | undefined> {
  const reachable = [join(realPath(home), "workspaces"), ...attached.map(({ path }) => path)];
  const folder = z
    .string()
    .transform((typed) => expandTilde(typed))
    .refine((path) => !reachable.some((other) => isWithin(realPath(resolve(home, path)), other)), {
      error:
        "lies in a workspace or an attached folder, where the agent could read every secret. Choose another.",
    });

  const backups = section({
    folder: folder.prefault(BACKUPS_FOLDER),
    when: when.prefault("03:30"),
    keep: wholeNumber(1, 1000).default(7),
  }).transform(({ folder, when, keep }) => ({ folder, cron: when, keep }));
  // Automatic backups use less of the disk. `true` selects their defaults, and `false` switches them off.
  const unasked = { keep: "3" };
  const spelledOut = (typed: unknown): unknown => {
    const isOn = yesOrNo.safeParse(typed).data;
    return isOn === false ? undefined : isOn ? unasked : typed;
  };
  return z.unknown().default(unasked).transform(spelledOut).pipe(backups.optional());
}

declare module "../../config/config.ts" {
  interface Config {
    readonly backups: BackupSettings | undefined;
  }
}

export const backupsSection = configSection({
  key: "backups",
  schema: z.unknown().optional(),
  resolve: (_, { core, home, parse }) => parse(backupsSchema(home, core.folders)),
});
