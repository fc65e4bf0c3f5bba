import type { ReportFault } from "../../core/errors.ts";
import type { Tool } from "../../core/tools/tool.ts";
import { Deliverables } from "../files/deliverable.ts";
import { Errands } from "./errands.ts";
import { Meter } from "./meter.ts";
import type { MediaOptions } from "./parts.ts";
import { audioTranscribe, imageGenerate, videoGenerate, voiceSend } from "./tools.ts";
import { VideoJobs } from "./video-jobs.ts";
import { VideoOrders } from "./video-orders.ts";
import { VideoWatch } from "./video-watch.ts";
import { VoiceNotes } from "./voice-notes.ts";

export interface Media {
  readonly tools: readonly Tool[];
  readonly voiceNotes: VoiceNotes;
  readonly videos: VideoJobs;
  /** Call it before any turn runs. */
  start(reportFault: ReportFault): void;
  /** Gives the requests that are under way a while to end, since they are paid for either way. */
  stop(graceMs: number): Promise<void>;
}

export function openMedia(options: MediaOptions): Media {
  const { records, workspaces, clock, takesFiles } = options;
  const deliverables = new Deliverables(workspaces, records, takesFiles);
  const parts = { ...options, deliverables, meter: new Meter(options) };
  const errands = new Errands(clock);
  const videos = new VideoJobs(records);
  const watch = new VideoWatch(parts, videos, errands);
  const orders = new VideoOrders(parts, videos, watch, errands);
  return {
    tools: [audioTranscribe(parts), voiceSend(parts), imageGenerate(parts), videoGenerate(parts, orders)],
    voiceNotes: new VoiceNotes(parts, errands),
    videos,
    start: (reportFault) => watch.start(reportFault),
    stop(graceMs) {
      watch.stop();
      return errands.stop(graceMs);
    },
  };
}
