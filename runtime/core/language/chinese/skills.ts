export const skills = {
  "Foyer stopped while it was installing or removing the recipe {0}, so that is now removed.":
    "Foyer 在安装或移除配方 {0} 的过程中停止了，所以该配方现已移除。",
  "the skills that this chat can use": "此聊天可用的技能",
  "Skills that I use here when a task calls for one:": "在这里，任务需要时我会使用这些技能：",
  "This chat has no skills. An owner can add one with `foyer skills install`.":
    "此聊天没有技能。管理员可以用 `foyer skills install` 添加。",
  "- And {0} more skills.": "- 另有 {0} 个技能。",
  "\nSkills that cannot be read: {0}. `foyer skills` says why.":
    "\n无法读取的技能：{0} 个。`foyer skills` 会说明原因。",
  "Every chat that has this skill will read and follow it. Check that it holds nothing private.":
    "拥有此技能的每个聊天都会读到并遵循它。请确认其中没有私密内容。",
  "Every chat in this workspace, external groups aside, will read and follow this skill. Check that it holds nothing private.":
    "此工作区的每个聊天（外部群除外）都会读到并遵循此技能。请确认其中没有私密内容。",
};
