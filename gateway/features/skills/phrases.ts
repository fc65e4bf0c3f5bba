import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "Skills that I use here when a task calls for one:": "在这里，任务需要时我会使用这些技能：",
  "This chat has no skills. An owner can add one with `foyer skills install`.":
    "此聊天没有技能。管理员可以用 `foyer skills install` 添加。",
  "- And {0} more skills.": "- 另有 {0} 个技能。",
  "\nSkills that cannot be read: {0}. `foyer skills` says why.":
    "\n无法读取的技能：{0} 个。`foyer skills` 会说明原因。",
  "the skills that this chat can use": "此聊天可用的技能",
});
