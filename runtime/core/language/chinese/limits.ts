/** Budgets, a clock that has jumped, and faults. */
export const limits = {
  "The budget for scheduled and triggered work": "定时任务和触发器的预算",
  "Your schedules": "你的定时任务",
  "the scheduled and triggered work of {0}": "{0} 的定时任务和触发器",
  "You have used most of today's budget: {0}. When it is spent, I stop answering you until midnight ({1}), unless an owner raises it.":
    "你今天的预算快用完了：{0}。用完后，我在午夜（{1}）之前不再回答你，除非管理员调高预算。",
  "Your schedules have used most of their budget for today: {0}. When it is spent, those that need a model stop until midnight ({1}), unless an owner raises it.":
    "你的定时任务今天的预算快用完了：{0}。用完后，需要模型的任务在午夜（{1}）之前不再运行，除非管理员调高预算。",
  "Most of today's budget for {0} is used: {1}. It is `budgets.{2}` in foyer.yaml.":
    "{0}今天的预算快用完了：{1}。对应 foyer.yaml 里的 `budgets.{2}`。",
  "You will not be told of further runs that this budget stops today.":
    "今天再有运行因这项预算而停止，将不再通知你。",
  "With this one, their schedules would call a model more than {0} times a day.":
    "加上这一个，此人的定时任务每天调用模型将超过 {0} 次。",
  "Your schedules have changed meanwhile. Please ask again.": "你的定时任务刚刚有变动，请重新提出。",
  "That schedule cannot run. {0} Change it with `!schedules edit {1}`, or delete it.":
    "这个定时任务无法运行。{0}请用 `!schedules edit {1}` 修改，或将它删除。",
  "This machine's clock says {0}, which is {1} days after Foyer last ran.":
    "这台机器的时钟显示 {0}，距 Foyer 上次运行已有 {1} 天。",
  "In case that is wrong, schedules wait and no old records are removed.":
    "为防时钟有误，定时任务暂不运行，旧记录也暂不清理。",
  "If the date is wrong, correct the clock. If it is right, send me any message in a chat app, and everything goes on.":
    "如果日期不对，请校正时钟；如果日期正确，在聊天软件里给我发任意一条消息即可恢复。",
  "Foyer now takes the date to be {0}, and schedules run again.":
    "Foyer 现已确认日期为 {0}，定时任务恢复运行。",
  "The clock of Foyer's machine may be wrong, so I cannot schedule anything now. An owner can see more with `!status`.":
    "Foyer 所在机器的时钟可能不准，现在无法安排定时任务。管理员可用 `!status` 查看详情。",
  "Something went wrong inside Foyer ({0}). Please try again, and tell an owner if it keeps happening.":
    "Foyer 内部出错了（{0}）。请重试；如果反复出现，请告诉管理员。",
  "It could not be saved. Tell an owner if that keeps happening.": "它无法保存。如果反复出现，请告诉管理员。",
  "Further faults since the last report: {0}. The latest was while {1}: {2}. The log has them all.":
    "上次报告之后又出现了 {0} 次故障。最近一次发生在 {1} 时：{2}。日志里有全部记录。",
};
