import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "Foyer was restored from a backup, and cannot tell whether this has run since.":
    "Foyer 已从备份恢复，无法确定它在备份之后是否运行过。",
  "Foyer was restored from a backup in which your request was still open. If it has not been dealt with since, please ask again.":
    "Foyer 已从备份恢复，备份时你的请求尚未完成。如果之后没有处理过，请再问一次。",
  "Foyer was restored from its backup of {0}, and knows nothing of what came after. So that nothing happens twice, it has held back waiting messages ({1}, see `foyer outbox`), ended open requests ({2}) and skipped scheduled or background work ({3}). Whoever was removed or erased since then is back, and so are revoked rules, tokens and devices.":
    "Foyer 已从 {0} 的备份恢复，此后发生的事它一概不知。为避免重复执行，它暂扣了待发消息（{1} 条，见 `foyer outbox`），结束了未完成的请求（{2} 个），并跳过了定时任务和后台任务（{3} 个）。此后被移除或删除数据的人都已恢复，已撤销的规则、令牌和设备也是如此。",
  "Foyer's database is damaged, so some requests will fail. Stop Foyer and run `foyer repair` on its server. That keeps a copy and saves all that is whole.":
    "Foyer 的数据库已损坏，部分请求会失败。请停止 Foyer，并在其服务器上运行 `foyer repair`。它会保留一份副本，并救回所有完好的内容。",
  "Foyer's search index was damaged, and has been rebuilt. Nothing was lost. If this happens again, check the server's disk.":
    "Foyer 的搜索索引曾损坏，现已重建，没有丢失任何内容。如果再次发生，请检查服务器的磁盘。",
  "Foyer's database was repaired. Some records could not be saved: {0}. Memory and files are untouched. Check that people and groups still have the access that they should, with `foyer people` and `foyer chats`.":
    "Foyer 的数据库已修复。部分记录无法救回：{0}。记忆和文件未受影响。请用 `foyer people` 和 `foyer chats` 检查人员和群组的访问权限是否仍然正确。",
  "Foyer's database was repaired, and nothing was lost.": "Foyer 的数据库已修复，没有丢失任何内容。",
  "The scheduled backup was skipped: {0} `backups: false` switches backups off.":
    "定时备份已跳过：{0}`backups: false` 可关闭备份。",
  "No backup was taken: {0}": "未能备份：{0}",
  "it needs {0} MB free in {1}, and there are {2} MB. Free some space, or choose a folder on another disk under Backups in the companion.":
    "{1} 需要 {0} MB 可用空间，目前只有 {2} MB。请腾出空间，或在 Foyer 网页的“备份”中选择另一块磁盘上的文件夹。",
  "Foyer cannot write there ({0}). Choose another folder.": "Foyer 无法写入那里（{0}）。请换一个文件夹。",
  "The scheduled backup failed, and is tried again every hour. {0}": "定时备份失败，之后每小时重试一次。{0}",
  "Foyer's database holds less than it did at the last backup, so it was lost or replaced. That backup is kept as {0}. Restore it with `foyer restore`, or delete it if you do not need it.":
    "Foyer 数据库中的内容比上次备份时少，说明它已丢失或被替换。那份备份已保留为 {0}。请用 `foyer restore` 恢复；如不需要，可将其删除。",
  "The scheduled backup lacks {0}, so save that in another way. {1}":
    "定时备份缺少 {0}，请用其他方式保存它。{1}",
});
