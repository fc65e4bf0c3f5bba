export const knowledge: Readonly<Record<string, string>> = {
  "A rule denies `{0}` there.": "有规则禁止在那里使用 `{0}`。",
  "That takes `{0}`, which an owner has not given you there. Ask the agent in a chat, and the request is put to an owner.":
    "这需要 `{0}` 权限，而管理员没有在那里授予你。请在会话中让助手来做，请求会提交给管理员。",
  "There is no such group here.": "这里没有这个群。",
  "`{0}` does not exist.": "`{0}` 不存在。",
};
