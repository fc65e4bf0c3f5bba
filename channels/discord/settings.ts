import { z } from "zod";
import { apiUrlInPlaceOf } from "../shared/settings.ts";

export const DEFAULT_API_URL = "https://discord.com/api";

/** A token's shape is not judged here: a bad one must stop this channel, not the whole configuration. */
export const settingsSchema = z.object({
  token: z.string().min(1),
  apiUrl: apiUrlInPlaceOf(DEFAULT_API_URL),
});

export const idSchema = z.string().regex(/^\d{17,20}$/, {
  error:
    "must be a Discord id of 17 to 20 digits, not a name. Turn on Developer Mode in Discord to copy ids.",
});

export type DiscordSettings = z.infer<typeof settingsSchema>;
