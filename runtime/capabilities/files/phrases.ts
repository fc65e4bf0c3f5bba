import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "{0} is in this chat's files, but was not sent: {1}.": "{0} 在这个聊天的文件里，但没有发送：{1}。",
  "I send files of up to {0} MB.": "我最多能发送 {0} MB 的文件。",
  "Skills and what is inside .git cannot be changed here.": "技能和 .git 里的内容不能在这里修改。",
  "`{0}` exists already.": "`{0}` 已存在。",
  "reading {0}": "读取{0}",
  "editing {0}": "编辑{0}",
  "sending {0}": "发送{0}",
  "a file": "文件",
  "files in this chat's folder": "本会话文件夹里的文件",
  "files in {0}": " {0} 里的文件",
});
