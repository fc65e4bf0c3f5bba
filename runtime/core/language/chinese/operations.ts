export const operations = {
  "The channel `{0}` has been down since {1}, and Foyer keeps trying.":
    "渠道 `{0}` 自 {1} 起一直无法连接，Foyer 仍在重试。",
  "The channel `{0}` has been back since {1}.": "渠道 `{0}` 已于 {1} 恢复。",
};
