import { defaultMemoryMegabytes } from "../../../runtime/capabilities/shell/limits.ts";
import { configSection } from "../../config/config.ts";
import { section, wholeNumber, yesOrNo } from "../../config/values.ts";

export const shellSection = configSection({
  key: "shell",
  schema: section({
    sandbox: yesOrNo.default(true),
    timeoutSeconds: wholeNumber(1, 86_400).default(120),
    memoryMegabytes: wholeNumber(16, 10_000_000).default(defaultMemoryMegabytes),
    processes: wholeNumber(16, 1_000_000).default(1024),
    diskMegabytes: wholeNumber(1, 100_000_000).default(10_240),
  }).prefault({}),
});
