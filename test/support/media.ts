import { expect } from "vitest";
import { POLL_MS } from "../../runtime/capabilities/media/video-watch.ts";
import { startMedia } from "../fakes/media.ts";
import type { FakePlatform } from "../fakes/platform.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { storeOf } from "./privacy.ts";
import { openOffice } from "./schedules.ts";
import type { TeamOptions } from "./team.ts";

export const APIS = ["openai", "openrouter"] as const;

interface StudioOptions extends TeamOptions {
  api?: (typeof APIS)[number];
  start?: () => Promise<FakePlatform>;
}

/** An office with a provider for every kind of media, which everyone may use. */
export async function openStudio(
  config: object = {},
  { api, start = startTelegram, ...options }: StudioOptions = {},
) {
  const provider = await startMedia(api);
  const settings = { media: provider.settings(), permissions: [{ allow: "media.*" }], ...config };
  const team = await openOffice(settings, options, start);
  const openVideos = () => team.gateway.runtime.media.videos.open().length;

  return Object.assign(team, {
    provider,
    openVideos,
    files: (chat = team.platform.direct(team.member)) =>
      team.platform.messages(chat).flatMap(({ file }) => file ?? []),

    /** What media has cost, request by request. */
    charges: () =>
      storeOf(team).all(
        "SELECT model, input_tokens + output_tokens AS tokens, round(usd, 6) AS usd FROM usage WHERE model GLOB 'media.*'",
      ),

    /** Lets the videos' timer fire until `isDone`. */
    async pollUntil(isDone: () => boolean = () => openVideos() === 0) {
      const fire = () => isDone() || (team.clock.isWaiting(POLL_MS) && team.clock.advance(POLL_MS));
      await expect.poll(fire, { interval: 30 }).toBe(true);
      await team.settled();
    },
  });
}
