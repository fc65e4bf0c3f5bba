export const memory = {
  "I remember nothing about that here.": "这里没有相关的记忆。",
  "I remember nothing here yet. `!remember TEXT` saves something.":
    "这里还没有任何记忆。发送 `!remember 内容` 即可保存。",
  "`!forget NAME` removes an entry.": "发送 `!forget 名称` 可删除一条记忆。",
  "Outsiders are in this group, so it has no part in the team's shared memory.":
    "本群有外部人员，因此不能使用团队的共享记忆。",
  "There is no such entry in this chat's memory. A search shows the names.":
    "本聊天的记忆中没有这一条。搜索可以看到名称。",
  "Every chat of the team will be able to recall this.": "团队的所有聊天都将能够想起这条内容。",
  "Remembered for this group": "已为本群记住",
  "Remembered for you": "已为你记住",
  "{0}, as `{1}`.": "{0}，名称是 `{1}`。",
  "Remembered for the whole team": "已为整个团队记住",
  "Forgotten.": "已忘记。",
  "`!undo` brings it back.": "发送 `!undo` 可以恢复。",
  "Send `!link` from an account that I know, and it gets a code for this one.":
    "请先用我认识的账号发送 `!link`，那边会得到一个用于本账号的代码。",
  "Within ten minutes, send me `!link {0}` from your other account, in a direct chat.":
    "请在十分钟内，用你的另一个账号私聊发送 `!link {0}`。",
  "That code is wrong or has expired. `!link` gives a new one.":
    "代码有误或已过期。发送 `!link` 可获取新代码。",
  "Send that from your other account.": "请用你的另一个账号发送。",
  "Those two accounts are linked already.": "这两个账号已经关联。",
  "Yes, that is me": "是我本人",
  No: "不是",
  "Now say yes from {0} too: `!link yes {1}`": "请再用 {0} 确认一次：`!link yes {1}`",
  "The accounts were not linked.": "账号没有关联。",
  "Is {0} your own account?": "{0} 是你本人的账号吗？",
  "Once linked, it has your memory, files, direct chats and rights.":
    "关联之后，它将拥有你的记忆、文件、私聊记录和权限。",
  "Send `!link yes {0}` or `!link no {1}`.": "请发送 `!link yes {0}` 或 `!link no {1}`。",
  "Linked with {0}. What I remember about you is now the same in both.":
    "已与 {0} 关联。两个账号现在共用我对你的记忆。",
  "join your accounts on two platforms": "关联你在两个平台上的账号",
  "`!remember TEXT` keeps something for this chat.": "`!remember 内容` 为本聊天保存一条记忆。",
  "`!remember shared: TEXT` keeps it for the whole team, if an owner agrees.":
    "`!remember shared: 内容` 为整个团队保存，需经管理员同意。",
  "An entry takes up to {0} characters. Please save that in parts.":
    "每条记忆最多 {0} 个字符，请分几次保存。",
  "keep something for later": "记住一件事",
  "what I remember here": "我在这里记得什么",
  "remove something from memory": "删除一条记忆",
  "take back my last changes to files and memory": "撤销我最近对文件和记忆的修改",
  "I am still working for one of those accounts. Try again when I have answered.":
    "我还在处理其中一个账号的请求，请等我回答后再试。",
  "This group is now external, so what was under way here is cancelled. Please ask again.":
    "本群现已标记为外部群，正在进行的事项已取消，请重新提出。",
  "This chat has moved to another workspace, so what was under way here is cancelled. Please ask again.":
    "本聊天已移到另一个工作区，正在进行的事项已取消，请重新提出。",
};
