export const knowledge: Readonly<Record<string, string>> = {
  "A rule denies `{0}` there.": "有规则禁止在那里使用 `{0}`。",
  "That takes `{0}`, which an owner has not given you there. Ask the agent in a chat, and the request is put to an owner.":
    "这需要 `{0}` 权限，而管理员没有在那里授予你。请在会话中让助手来做，请求会提交给管理员。",
  "There is no such group here.": "这里没有这个群。",
  "`{0}` does not exist.": "`{0}` 不存在。",
  "`{0}` exists already.": "`{0}` 已存在。",
  "`{0}` has been changed or removed since it was opened, so nothing was written.":
    "`{0}` 在打开之后已被修改或删除，因此没有写入任何内容。",
  "`{0}` is a link or a folder.": "`{0}` 是链接或文件夹。",
  "A file can have up to 50 MB.": "单个文件最大 50 MB。",
  "An entry holds up to 2 MB. Split this into several.": "一条记忆最大 2 MB，请拆成几条。",
  "Part of this file is in an unknown encoding. Convert it to UTF-8 before you edit it.":
    "此文件有一部分编码未知。请先转换为 UTF-8 再编辑。",
  "Saved `{0}`.": "已保存 `{0}`。",
  "Skills and what is inside .git cannot be changed here.": "技能和 .git 里的内容不能在这里修改。",
  "That is not text.": "这不是文本。",
};
