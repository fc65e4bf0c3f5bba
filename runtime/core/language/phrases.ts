import { translator } from "./phrase.ts";

export const say = translator({
  "No model is set up yet. An owner can add one by running `foyer setup` on the server.":
    "还没有设置模型。管理员可以在服务器上运行 `foyer setup` 来添加。",
  "_(Cut off at the model's limit on output. Say “continue” for the rest.)_":
    "_（已达到模型的输出上限。回复“继续”可以看到其余内容。）_",
  "_(The model's provider refused some of our earlier messages, so I went on without them.)_":
    "_（模型的服务商拒绝了我们之前的部分消息，所以我略过它们继续了。）_",
  "gave an empty summary; try again": "给出的摘要是空的；请重试",
  "The model wrote no answer after it used {0}. Before you ask again, ask me what came of that, so that nothing is done twice.":
    "模型使用 {0} 之后没有写出回答。再次提问前，请先问我结果如何，以免重复操作。",
  "keeps tools of its own ({0}); an owner should install version {1}":
    "仍带有它自己的工具（{0}）；请管理员安装 {1} 版",
  "stopped unexpectedly ({0}); {1}": "意外退出（{0}）；{1}",
  "{0} {1}.": "{0} {1}。",
  "try again, or have an owner check it with `foyer setup --agent {0}`":
    "请重试，或请管理员用 `foyer setup --agent {0}` 检查",
  "is not signed in; an owner can run `foyer setup --agent {0}` on the server":
    "尚未登录；管理员可以在服务器上运行 `foyer setup --agent {0}`",
  "went silent for {0}; {1}": "已经 {0}没有响应；{1}",
  "an owner should check that agents.{0}.command is that program and prints nothing else":
    "请管理员确认 agents.{0}.command 正是这个程序，并且不输出别的内容",
  "said something that Foyer cannot read; {0}": "输出了 Foyer 无法读取的内容；{0}",
  "refused Foyer's request ({0}); {1}": "拒绝了 Foyer 的请求（{0}）；{1}",
  "could not answer ({0}); {1}": "无法回答（{0}）；{1}",
  "an owner can run `npm install -g {0}` on the server, or set agents.{1}.command":
    "管理员可以在服务器上运行 `npm install -g {0}`，或设置 agents.{1}.command",
  "is not installed; {0}": "尚未安装；{0}",
  "does not start; {0}": "无法启动；{0}",
  "{0} is older than the {1} that Foyer needs; {2}": "{0} 低于 Foyer 需要的 {1}；{2}",
  "went silent for {0}; try again": "已有 {0}没有响应；请重试",
  "broke off its answer; try again": "的回答中断了；请重试",
  "declined to answer; try other words": "拒绝回答；请换个说法",
  'The model "{0}" {1}.': "模型“{0}”{1}。",
  "send /new, or have an owner set models.{0}.contextTokens to its real window":
    "请发送 /new，或请管理员把 models.{0}.contextTokens 设为它实际的上下文长度",
  "cannot take this much text; {0}": "处理不了这么多内容；{0}",
  "an owner should raise it at the server, and in models.{0}.contextTokens if that is set":
    "请管理员在模型服务器上调大它；如果设置了 models.{0}.contextTokens，也要一并调大",
  "has a window of {0} tokens, too small for Foyer's instructions; {1}":
    "的上下文只有 {0} token，放不下 Foyer 的指令；{1}",
  "would not stop writing; try again": "一直输出不停；请重试",
  "an owner can raise models.{0}.maxOutputTokens": "管理员可以调高 models.{0}.maxOutputTokens",
  "ran out of output in a tool call, which was not made; ask for less at once, or {0}":
    "在调用工具时用完了输出额度，这次调用没有执行；请一次少要一些，或者{0}",
  "used up its output before it began to answer; {0}": "还没开始回答就用完了输出额度；{0}",
  "gave an empty answer; try again": "给出的回答是空的；请重试",
  "an owner should check models.{0}.{1} in foyer.yaml": "请管理员检查 foyer.yaml 里的 models.{0}.{1}",
  "has used up its quota for the day; try tomorrow, or another model":
    "今天的配额已用完；请明天再试，或换一个模型",
  "has no credit left; an owner should top up the account": "的余额已用完；请管理员充值",
  "is over its rate limit; try again in a minute": "触发了限流；请一分钟后再试",
  "refused the API key; {0}": "不接受这个 API 密钥；{0}",
  "refused access ({0}); {1}": "拒绝了访问（{0}）；{1}",
  "refused the request ({0})": "拒绝了请求（{0}）",
  "was not found at its provider; {0}": "在服务商那里不存在；{0}",
  "is failing at its provider (HTTP {0}); try again later": "的服务商出了故障（HTTP {0}）；请稍后再试",
  "cannot be reached ({0}); try again later, or {1}": "连接不上（{0}）；请稍后再试，或{1}",
  "broke off its answer ({0}); try again": "的回答中断了（{0}）；请重试",
  "1 second": "1 秒",
  "{0} seconds": "{0} 秒",
  "The agent `{0}` is not set up; an owner can run `foyer setup --agent {1}` on the server.":
    "智能体 `{0}` 尚未配置；管理员可以在服务器上运行 `foyer setup --agent {1}`。",
  '{0} cannot use the model "{1}"; choose one with `api: {2}`, or another agent.':
    "{0} 不能使用模型“{1}”；请选择 `api: {2}` 的模型，或换一个智能体。",
  "This machine's clock says {0}, which is {1} days after Foyer last ran.":
    "这台机器的时钟显示 {0}，距 Foyer 上次运行已有 {1} 天。",
  "In case that is wrong, schedules wait and no old records are removed.":
    "为防时钟有误，定时任务暂不运行，旧记录也暂不清理。",
  "If the date is wrong, correct the clock. If it is right, send me any message in a chat app, and everything goes on.":
    "如果日期不对，请校正时钟；如果日期正确，在聊天软件里给我发任意一条消息即可恢复。",
  "it may no longer be written from here": "这里已经无权写入它",
  "it has been changed since": "它之后又被改过",
  "the server's disk is nearly full. Delete files that are no longer needed, and try again":
    "服务器的磁盘快满了。请删除不再需要的文件，然后重试",
  "{0} was not saved: {1}.": "{0} 未保存：{1}。",
  "I could not send a file. {0} It stays on Foyer's server, as {1}.":
    "有一个文件未能发送。{0}它仍保存在 Foyer 的服务器上：{1}。",
  approved: "批准",
  declined: "拒绝",
  expired: "判定为过期",
  cancelled: "取消",
  "You may not decide that. It takes an owner.": "你无权决定这件事，需要管理员来处理。",
  "It is too late: that request was {0}.": "来不及了：这个请求已被{0}。",
  "That waits for {0}, and goes on by itself after it.": "它在等待{0}，完成后会自动继续。",
  "Only an owner can allow something for all members.": "只有管理员才能对所有成员放行。",
  "That can only be allowed once.": "这项操作只能单次允许。",
  "Nothing was done, because it was no longer possible: {0}": "没有执行，因为已经无法执行：{0}",
  "Nothing was done, because what it would change is no longer as it was when this was asked.":
    "没有执行，因为要修改的内容在提出请求之后已经变了。",
  "Nothing was done, because the asker is no longer allowed to do this.":
    "没有执行，因为请求者已不再有权这样做。",
  "Nothing was done, because the request was stopped before it could run.":
    "没有执行，因为请求在执行前已被停止。",
  "A narrower pattern has to lie within {0}, and still cover {1}.":
    "缩小后的范围必须在 {0} 之内，并且仍然包含 {1}。",
  "{0} of {1} tokens": "{0} / {1} token",
  "{0} of {1}": "{0} / {1}",
  "Your budget": "你的预算",
  "The budget for scheduled and triggered work": "定时任务和触发器的预算",
  "This chat's budget": "本会话的预算",
  "This schedule's budget": "本定时任务的预算",
  "This Foyer's budget": "这个 Foyer 的总预算",
  "{0} for today is spent, so I have stopped; it starts afresh at midnight ({1}), or an owner can raise it.":
    "{0}今天已经用完，所以我停下了；预算在午夜（{1}）重置，也可以请管理员调高。",
  "say “continue” if I should go on": "需要接着做请回复“继续”",
  "I stopped after {0} tool calls; {1}.": "我调用了 {0} 次工具，先停下了；{1}。",
  "I stopped after sending {0} messages and files in one turn; {1}.":
    "我在这一轮里已经发了 {0} 条消息和文件，先停下了；{1}。",
  "I stopped because I was making the same tool call over and over ({0} times); try asking in another way.":
    "我一直在重复同一个工具调用（{0} 次），所以停下了；请换个问法。",
  "That was not run: its approval expired.": "没有执行：审批已过期。",
  "That was not run: its approval was declined.": "没有执行：审批被拒绝了。",
  "I gave up on this message, because Foyer crashed each time it worked on it. Please try it in another form.":
    "Foyer 每次处理这条消息都会崩溃，所以我放弃了。请换一种形式再试。",
  "Something went wrong inside Foyer ({0}). Please try again, and tell an owner if it keeps happening.":
    "Foyer 内部出错了（{0}）。请重试；如果反复出现，请告诉管理员。",
  "looking for a tool": "查找工具",
  "using a tool": "使用工具",
  "I stopped after {0} steps; {1}.": "我已经做了 {0} 步，先停下了；{1}。",
  "So far I have been {0}. That work is kept, and “continue” goes on from it.":
    "到目前为止我做了：{0}。这些进展都还在，回复“继续”即可接着做。",
  "Nothing was offered for that request.": "这个请求没有可添加的规则。",
  "An approval for a task cannot be narrowed.": "针对任务的批准不能缩小范围。",
  "approval {0}": "审批 {0}",
});
