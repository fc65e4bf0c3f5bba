export const operations = {
  "The channel `{0}` has been down since {1}, and Foyer keeps trying.":
    "渠道 `{0}` 自 {1} 起一直无法连接，Foyer 仍在重试。",
  "The channel `{0}` has been back since {1}.": "渠道 `{0}` 已于 {1} 恢复。",
  "the server's disk is nearly full. Delete files that are no longer needed, and try again":
    "服务器的磁盘快满了。请删除不再需要的文件，然后重试",
  "{0} was not saved: {1}.": "{0} 未保存：{1}。",
  "{0} is in this chat's files, but was not sent: {1}.": "{0} 在这个聊天的文件里，但没有发送：{1}。",
  "The server's disk is full, with {0} MB left. Foyer still answers, but saves no more files. Delete some under Files in the companion, or free space on the server.":
    "服务器的磁盘已满，只剩 {0} MB。Foyer 仍会回答，但不再保存文件。请在 Foyer 网页的“文件”中删除一些文件，或在服务器上腾出空间。",
  "The server's disk is getting full, with {0} MB left. Soon Foyer will save no more files. Delete some under Files in the companion, or free space on the server.":
    "服务器的磁盘快满了，只剩 {0} MB。Foyer 很快将无法保存文件。请在 Foyer 网页的“文件”中删除一些文件，或在服务器上腾出空间。",
};
