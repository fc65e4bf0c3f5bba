import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "Foyer stopped while it was installing or removing the recipe {0}, so that is now removed.":
    "Foyer 在安装或移除配方 {0} 的过程中停止了，所以该配方现已移除。",
});
