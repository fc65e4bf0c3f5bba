export const backups = {
  "The scheduled backup failed, and is tried again every hour. {0}": "定时备份失败，之后每小时重试一次。{0}",
  "The scheduled backup lacks {0}, so save that in another way. {1}":
    "定时备份缺少 {0}，请用其他方式保存它。{1}",
  "Foyer was restored from a backup, and cannot tell whether this has run since.":
    "Foyer 已从备份恢复，无法确定它在备份之后是否运行过。",
  "Foyer was restored from a backup in which your request was still open. If it has not been dealt with since, please ask again.":
    "Foyer 已从备份恢复，备份时你的请求尚未完成。如果之后没有处理过，请再问一次。",
  "Foyer was restored from its backup of {0}, and knows nothing of what came after. So that nothing happens twice, it has held back waiting messages ({1}, see `foyer outbox`), ended open requests ({2}) and skipped schedules that were due ({3}). Whoever was removed or erased since then is back, and so are revoked rules, tokens and devices.":
    "Foyer 已从 {0} 的备份恢复，此后发生的事它一概不知。为避免重复执行，它暂扣了待发消息（{1} 条，见 `foyer outbox`），结束了未完成的请求（{2} 个），并跳过了已到期的定时任务（{3} 个）。此后被移除或删除数据的人都已恢复，已撤销的规则、令牌和设备也是如此。",
};
