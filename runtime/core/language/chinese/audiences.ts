export const audiences = {
  "I found memory and files of people or groups that my database does not know. The database was probably lost or replaced. Nobody else is given these folders:":
    "我发现了一些记忆和文件，但数据库里没有它们所属的人或群。数据库可能已丢失或被替换。这些文件夹不会交给其他人：",
  "`foyer folders` lists all {0}.": "`foyer folders` 会列出全部 {0} 个。",
  "To get everything back, stop Foyer and put the earlier foyer.db in its place, or run `foyer restore` with a backup.":
    "要全部恢复，请停止 Foyer 并放回原来的 foyer.db，或用备份运行 `foyer restore`。",
  "Otherwise, a person whose address is shown gets their folder back when they next write. Hand over any other with `foyer folders give FOLDER ADDRESS`.":
    "否则，显示了地址的人下次发消息时会自动取回自己的文件夹。其余的请用 `foyer folders give FOLDER ADDRESS` 交还。",
  "I could not check whether guest accounts are in {0}, and will try again when I am next asked something there. {1}":
    "我无法确认{0}中是否有访客账号，下次有人在那里提问时会再试。{1}",
  "People from outside your organisation are in this group.": "本群有组织外部的人员。",
  "This group is public, so anyone can read it.": "本群是公开群，任何人都能查看。",
  "A guest account is in this group.": "本群有访客账号。",
  "I now treat it as external, and use none of the team's shared files, memory or instructions here.":
    "我现在把它当作外部群，不会在这里使用团队共享的文件、记忆和指令。",
  "Outsiders have joined {0}.": "有外部人员加入了{0}。",
  "Anyone can read {0}, because it is public.": "{0}是公开群，任何人都能查看。",
  "A guest account is in {0}.": "{0}中有访客账号。",
  "It is now marked as external, and what approvals had allowed there is revoked.":
    "它已被标记为外部群，之前在那里批准的权限已撤销。",
  "If everyone there may see what the team shares, send `!approve internal` in that group.":
    "如果那里的所有人都可以查看团队共享的内容，请在该群发送 `!approve internal`。",
  "I have set aside the earlier files, memory and history of {0}, so that outsiders cannot ask me for them. `foyer chats restore {1}` brings them back, for the outsiders too.":
    "我已把{0}此前的文件、记忆和聊天记录另行存放，外部人员无法向我索取。`foyer chats restore {1}` 可以恢复它们，届时外部人员也能查看。",
  "I have held back what I had written for {0} before it turned external. `foyer outbox` lists it, and can still send it.":
    "{0}变为外部群之前写好的消息，我已暂缓发送。`foyer outbox` 会列出它们，仍可发送。",
  "It is external, so I use none of the team's shared files, memory or instructions here.":
    "本群是外部群，我不会在这里使用团队共享的文件、记忆和指令。",
  "Outsiders can read it, so it will be external unless you add `internal`.":
    "外部人员能查看该群，因此除非加上 `internal`，它将是外部群。",
  "The channel `{0}` was removed, so its people and groups no longer have access. Replies that were still waiting for it are listed by `foyer outbox`, where you can dismiss them.":
    "渠道 `{0}` 已被移除，其中的人和群不再有访问权限。仍在等待发往该渠道的回复可用 `foyer outbox` 查看并放弃。",
  "`{0}` and `{1}` have the same bot's credentials, and a bot can serve only one channel. Remove one of them, or give it a bot of its own.":
    "`{0}` 和 `{1}` 使用了同一个机器人的凭据，而一个机器人只能用于一个渠道。请移除其中一个，或为它另建一个机器人。",
  "Folders and skills that were given to it by name stay closed until you send `!approve external` there.":
    "指名分配给该群的文件夹和技能暂不可用，直到你在该群发送 `!approve external`。",
  "My database had lost the fact that {0} is external, so I have marked it again.":
    "我的数据库丢失了{0}是外部群的记录，我已重新标记。",
};
