export const agents = {
  "{0} {1}.": "{0} {1}。",
  "try again, or have an owner check it with `foyer setup --agent {0}`":
    "请重试，或请管理员用 `foyer setup --agent {0}` 检查",
  "is not signed in; an owner can run `foyer setup --agent {0}` on the server":
    "尚未登录；管理员可以在服务器上运行 `foyer setup --agent {0}`",
  "went silent for {0}; {1}": "已经 {0}没有响应；{1}",
  "an owner should check that agents.{0}.command is that program and prints nothing else":
    "请管理员确认 agents.{0}.command 正是这个程序，并且不输出别的内容",
  "said something that Foyer cannot read; {0}": "输出了 Foyer 无法读取的内容；{0}",
  "could not answer ({0}); {1}": "无法回答（{0}）；{1}",
  "refused Foyer's request ({0}); {1}": "拒绝了 Foyer 的请求（{0}）；{1}",
  "stopped unexpectedly ({0}); {1}": "意外退出（{0}）；{1}",
  "an owner can run `npm install -g {0}` on the server, or set agents.{1}.command":
    "管理员可以在服务器上运行 `npm install -g {0}`，或设置 agents.{1}.command",
  "is not installed; {0}": "尚未安装；{0}",
  "does not start; {0}": "无法启动；{0}",
  "{0} is older than the {1} that Foyer needs; {2}": "{0} 低于 Foyer 需要的 {1}；{2}",
  "keeps tools of its own ({0}); an owner should install version {1}":
    "仍带有它自己的工具（{0}）；请管理员安装 {1} 版",
  "The agent `{0}` is not set up; an owner can run `foyer setup --agent {1}` on the server.":
    "智能体 `{0}` 尚未配置；管理员可以在服务器上运行 `foyer setup --agent {1}`。",
  '{0} cannot use the model "{1}"; choose one with `api: {2}`, or another agent.':
    "{0} 不能使用模型“{1}”；请选择 `api: {2}` 的模型，或换一个智能体。",
  "the sign-in's default": "登录账号的默认模型",
  "Send `!agent NAME` to switch. The conversation goes on.": "发送 `!agent 名称` 可以切换，对话会延续。",
  "Only a member or an owner can change the agent.": "只有成员或管理员才能更换智能体。",
  "There is no such agent. Choose from: {0}.": "没有这个智能体。可选：{0}。",
  "`{0}` will answer here, with `{1}`.": "这里将由 `{0}` 使用 `{1}` 回答。",
  "list the agents, or choose one for this chat": "列出智能体，或为本会话选择一个",
  "- Agent: `{0}`": "- 智能体：`{0}`",
};
