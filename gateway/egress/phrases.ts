import { translator } from "../../runtime/core/language/phrase.ts";

export const say = translator({
  Once: "仅此一次",
  "For an hour": "一小时内允许",
  "For a day": "一天内允许",
  "For a week": "一周内允许",
  "Always in this chat": "本会话始终允许",
  "Always for members": "成员始终允许",
  "This is asked with the token “{0}”, whose holder gets the result.":
    "这是通过令牌“{0}”发起的，结果会交给令牌持有者。",
  "The result goes wherever that schedule or trigger posts.": "结果会发送到该定时任务或触发器的目标聊天。",
  "Everyone in the group{0} will see the result.": "群里所有人{0}都会看到结果。",
  ", outsiders too,": "（包括外部人员）",
  "`{0}` on all of {1}": "`{0}`（{1} 下的全部内容）",
  "`{0}` on {1}": "`{0}`（{1}）",
  "Send `!approve {0}` or `!deny {1}`.": "请发送 `!approve {0}` 或 `!deny {1}`。",
  "To keep allowing {0}, add {1}.": "如果想持续允许 {0}，请在后面加上 {1}。",
  ", or ": "，或 ",
  Deny: "拒绝",
  "`hour` for this asker in that chat": "`hour`（该申请人在该会话，一小时）",
  "`chat` for anyone in it": "`chat`（该会话里的所有人）",
  "`members` for members anywhere": "`members`（所有成员，不限会话）",
  "**Pending**": "**待审批**",
  "**Approved**": "**已批准**",
  "**Declined**": "**已拒绝**",
  "**Expired**": "**已过期**",
  "**Cancelled**": "**已取消**",
  "{0} by {1}": "{0}，处理人 {1}",
  "{0}: {1}.": "{0}：{1}。",
  "{0}.": "{0}。",
  "their direct chat": "私聊",
  "**Approval {0}**": "**审批 {0}**",
  "{0} asks in {1} for {2}.": "{0}在{1}中申请 {2}。",
  "⚠ That is only the start. All of it is in the file approval-{0}.txt.":
    "⚠ 这里只显示了开头，完整内容见文件 approval-{0}.txt。",
  "There is more, but {0} lets me go on only once you write. Send `!more`.":
    "后面还有内容，但 {0} 要等你发消息后才允许我继续。请发送 `!more`。",
  "{0} takes no files.": "{0} 不接收文件。",
  "{0} takes files of up to {1} MB.": "{0} 最多接收 {1} MB 的文件。",
  "I could not reach someone who can decide `{0}`. It is still waiting; an owner finds it by sending me `!approve`.":
    "我联系不上能处理 `{0}` 的人。它仍在等待；管理员给我发送 `!approve` 就能看到。",
  "A message to {0} could not be delivered. {1}": "发给{0}的一条消息没能送达。{1}",
  "It is kept: `foyer outbox retry {0}` sends it again.": "消息已保留：`foyer outbox retry {0}` 可以重发。",
  "That needs permission for {0}, so I am waiting for {1} to decide `{2}`.":
    "这需要 {0} 的权限，我正在等{1}处理 `{2}`。",
  "Whoever decides sees the exact arguments. I will go on by myself afterwards; `!stop` cancels it.":
    "审批人会看到完整的参数。有了结果我会自动继续；发送 `!stop` 可以取消。",
  "{0} is still waiting for {1}.": "{0}还在等 {1} 的审批。",
  "It expires in twelve hours unless you send `!approve {0}` or `!deny {1}`.":
    "如果不发送 `!approve {0}` 或 `!deny {1}`，它将在十二小时后过期。",
  "Today's budget for {0} is spent. It is `budgets.{1}` in foyer.yaml.":
    "{0}今天的预算已经用完。对应 foyer.yaml 里的 `budgets.{1}`。",
  "Most of today's budget for {0} is used: {1}. It is `budgets.{2}` in foyer.yaml.":
    "{0}今天的预算快用完了：{1}。对应 foyer.yaml 里的 `budgets.{2}`。",
  "You have used most of today's budget: {0}. When it is spent, I stop answering you until midnight ({1}), unless an owner raises it.":
    "你今天的预算快用完了：{0}。用完后，我在午夜（{1}）之前不再回答你，除非管理员调高预算。",
  "Your schedules have used most of their budget for today: {0}. When it is spent, those that need a model stop until midnight ({1}), unless an owner raises it.":
    "你的定时任务今天的预算快用完了：{0}。用完后，需要模型的任务在午夜（{1}）之前不再运行，除非管理员调高预算。",
  "the scheduled and triggered work of {0}": "{0} 的定时任务和触发器",
  "the whole team": "整个团队",
  "{0}, {1},": "{1} {0} ",
  you: "你",
  "whoever runs this Foyer (`foyer approvals`)": "运行这个 Foyer 的人（`foyer approvals`）",
  "_(This was meant for another chat, which did not take it.)_":
    "_（这条消息原本要发往另一个聊天，但对方未能接收。）_",
});
