import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "Declined {0}.": "已拒绝 {0}。",
  "Approved {0}: {1}.": "已批准 {0}：{1}。",
  "Only an owner can do that.": "只有管理员才能这样做。",
  "Nothing is waiting for you.": "没有等你处理的请求。",
  "Waiting for `!approve CODE` or `!deny CODE`:": "以下请求在等 `!approve 编号` 或 `!deny 编号`：",
  "- and {0} more": "- 还有 {0} 个",
  "allow a request, or list those that wait for you": "批准一个请求，或列出等你处理的请求",
  "After the code comes one of: {0}.": "编号后面可以跟：{0}。",
  "I will stop asking for that. `foyer rules` lists the rule, and can revoke it.":
    "以后不再询问。`foyer rules` 可以查看或撤销这条规则。",
  "Please read the card and add its code: {0}.": "请先查看卡片，再带上它的代码：{0}。",
  "decline a request, with your reason after the code": "拒绝一个请求，可在代码后写上理由",
});
