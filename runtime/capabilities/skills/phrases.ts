import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "Every chat that has this skill will read and follow it. Check that it holds nothing private.":
    "拥有此技能的每个聊天都会读到并遵循它。请确认其中没有私密内容。",
  "Every chat in this workspace, external groups aside, will read and follow this skill. Check that it holds nothing private.":
    "此工作区的每个聊天（外部群除外）都会读到并遵循此技能。请确认其中没有私密内容。",
  "saving the skill {0}": "保存技能 {0}",
  "saving a skill": "保存技能",
});
