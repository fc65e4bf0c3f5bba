import { translator } from "../runtime/core/language/phrase.ts";

export const say = translator({
  "{0} lets no bot into a group.": "{0} 不允许机器人进群。",
  "{0} gives a bot only the messages that mention it, so there is nothing to listen to. Use `mention`.":
    "{0} 只把 @ 机器人的消息发给它，所以无法旁听。请使用 `mention`。",
  "`{0}` and `{1}` have the same bot's credentials, and a bot can serve only one channel. Remove one of them, or give it a bot of its own.":
    "`{0}` 和 `{1}` 使用了同一个机器人的凭据，而一个机器人只能用于一个渠道。请移除其中一个，或为它另建一个机器人。",
  " and {0} more": " 以及另外 {0} 处",
  "Messages sent on {0} while Foyer was away may be lost. It could not read {1}{2}.":
    "Foyer 离线期间在 {0} 上发送的消息可能丢失了。无法读取 {1}{2}。",
  "The channel `{0}` has stopped. {1}": "渠道 `{0}` 已停止。{1}",
  "The channel `{0}` has been back since {1}.": "渠道 `{0}` 已于 {1} 恢复。",
  "The channel `{0}` has been down since {1}, and Foyer keeps trying.":
    "渠道 `{0}` 自 {1} 起一直无法连接，Foyer 仍在重试。",
  "Foyer was away from {0} (`{1}`) from {2} to {3}.": "从 {2} 到 {3}，Foyer 没有连上 {0}（`{1}`）。",
  "There, {0} are lost and need sending again.": "{0}已经丢失，需要重新发送。",
  "The new `server` address applies when Foyer is next started.":
    "新的 `server` 地址会在 Foyer 下次启动时生效。",
  "The saved configuration has a problem, so the running one stays.\n{0}":
    "保存的配置有问题，所以继续使用当前的配置。\n{0}",
  "A rule denies `{0}` there.": "有规则禁止在那里使用 `{0}`。",
  "There is no such group here.": "这里没有这个群。",
  "That takes `{0}`, which an owner has not given you there. Ask the agent in a chat, and the request is put to an owner.":
    "这需要 `{0}` 权限，而管理员没有在那里授予你。请在会话中让助手来做，请求会提交给管理员。",
  "an owner": "管理员",
  "a member": "成员",
  "a guest": "访客",
  "the unattended run of “{0}” (`{1}`)": "“{0}”的无人值守运行（`{1}`）",
  "the group “{0}”": "群“{0}”",
  "the group `{0}`": "群 `{0}` ",
  "{0} ({1})": "{0}（{1}）",
  "Foyer hit a fault while {0}: {1}. The log has the details.": "Foyer 出了故障（{0}）：{1}。详情见日志。",
  "Further faults since the last report: {0}. The latest was while {1}: {2}. The log has them all.":
    "上次报告之后又出现了 {0} 次故障。最近一次发生在 {1} 时：{2}。日志里有全部记录。",
  "Foyer now takes the date to be {0}, and schedules run again.":
    "Foyer 现已确认日期为 {0}，定时任务恢复运行。",
  "{0} gives a bot only the messages that mention it. Have the sender call a webhook trigger instead.":
    "{0} 只把提及机器人的消息发给它。请让发送方改用 webhook 触发器。",
  "{0} tells me of no reactions. Watch for a word instead.": "{0} 不会把表情回应告诉我。请改为监听关键词。",
  "That was changed meanwhile, so nothing was saved. Open it again to see how it stands.":
    "这项内容刚被改动过，因此没有保存。请重新打开查看最新内容。",
  "The {0} for {1} has a space or a line break in it. Copy it again.":
    "{1} 的 {0} 含有空格或换行。请重新复制。",
  "That name is taken. Choose another.": "这个名称已被占用，请换一个。",
  "foyer.yaml has no {0} under `{1}`.": "foyer.yaml 的 `{1}` 下没有 {0}。",
});
