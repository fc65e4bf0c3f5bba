import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "{0} is in this chat's files, but was not sent: {1}.": "{0} 在这个聊天的文件里，但没有发送：{1}。",
  "I send files of up to {0} MB.": "我最多能发送 {0} MB 的文件。",
  "Skills and what is inside .git cannot be changed here.": "技能和 .git 里的内容不能在这里修改。",
  "`{0}` exists already.": "`{0}` 已存在。",
  "That folder is one of Foyer's own, and stays as it is.": "这是 Foyer 自己的文件夹，不能改动。",
  "A folder cannot be moved into itself.": "文件夹不能移到它自己里面。",
  "That folder is on another disk. Download the file, and upload it there.":
    "那个文件夹在另一块磁盘上。请先下载文件，再上传到那里。",
  "That folder holds more than 5,000 files and folders. Take a part of it at a time.":
    "这个文件夹里的文件和文件夹超过 5,000 个，请分批处理。",
  "reading {0}": "读取{0}",
  "writing {0}": "写入{0}",
  "sending {0}": "发送{0}",
  "a file": "文件",
  "files in this chat's folder": "本会话文件夹里的文件",
  "files in {0}": " {0} 里的文件",
});
