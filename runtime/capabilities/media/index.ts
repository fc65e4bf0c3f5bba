import { UNFINISHED } from "../../core/data/sweep.ts";
import type { Scopes } from "../../core/tools/tool.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { Deliverables } from "../files/deliverable.ts";
import { BackgroundJobs } from "./background-jobs.ts";
import { Meter } from "./meter.ts";
import { say } from "./phrases.ts";
import type { MediaSettings } from "./settings.ts";
import { audioTranscribe, imageGenerate, videoGenerate, voiceSend } from "./tools.ts";
import { VideoJobs } from "./video-jobs.ts";
import { VideoOrders } from "./video-orders.ts";
import { VideoWatch } from "./video-watch.ts";
import { VoiceNotes, withTranscripts } from "./voice-notes.ts";

declare module "../capability.ts" {
  interface CapabilitySettings {
    readonly media: MediaSettings;
  }
}

export const scopes: Scopes = {
  "media.transcribe": () => say`transcribing a recording`,
  "media.speak": () => say`making a voice message`,
  "media.image": () => say`making an image`,
  "media.video": () => say`making a video`,
};

export function open(
  deps: CapabilityDeps,
  deliverables: Deliverables,
): CapabilityWith<{ readonly videos: VideoJobs }> {
  const parts = { ...deps, deliverables, meter: new Meter(deps) };
  const background = new BackgroundJobs(deps.clock);
  const videos = new VideoJobs(deps.repos);
  const watch = new VideoWatch(parts, videos, background);
  const orders = new VideoOrders(parts, videos, watch, background);
  const voiceNotes = new VoiceNotes(parts, background);
  return {
    service: { videos },
    tools: [audioTranscribe(parts), voiceSend(parts), imageGenerate(parts), videoGenerate(parts, orders)],
    context: voiceNotes,
    messageText: withTranscripts,
    attachmentAdded: (stored, file) => voiceNotes.add(stored, file),
    start: () => watch.start(deps.reportFault),
    stop(graceMs) {
      watch.stop();
      return background.stop(graceMs);
    },
    cancel: (matches) => videos.cancel(matches),
    restored: () => videos.cancel(() => true),
    data: () => ({
      erase: (person) => person.run("DELETE FROM video_jobs WHERE turn_id IN their_turns"),
      sweep: (sweep) =>
        sweep.remove({
          table: "video_jobs",
          where: `ended AND charged_at < @history AND turn_id NOT IN ${UNFINISHED}`,
        }),
    }),
  };
}
