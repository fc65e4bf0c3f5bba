import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "Declined {0}.": "已拒绝 {0}。",
  "Approved {0}: {1}.": "已批准 {0}：{1}。",
  "Only an owner can do that.": "只有管理员才能这样做。",
  "Nothing is waiting for you.": "没有等你处理的请求。",
  "Waiting for `!approve CODE` or `!deny CODE`:": "以下请求在等 `!approve 编号` 或 `!deny 编号`：",
  "- and {0} more": "- 还有 {0} 个",
  "allow a request, or list those that wait for you": "批准一个请求，或列出等你处理的请求",
  "decline a request": "拒绝一个请求",
  "After the code comes one of: {0}.": "编号后面可以跟：{0}。",
});
