import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "`!remember TEXT` keeps something for this chat.": "`!remember 内容` 为本聊天保存一条记忆。",
  "`!remember shared: TEXT` keeps it for the whole team, if an owner agrees.":
    "`!remember shared: 内容` 为整个团队保存，需经管理员同意。",
  "An entry takes up to {0} characters. Please save that in parts.":
    "每条记忆最多 {0} 个字符，请分几次保存。",
  "keep something for later": "记住一件事",
  "what I remember here": "我在这里记得什么",
  "remove something from memory": "删除一条记忆",
});
