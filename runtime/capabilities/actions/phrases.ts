import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  '"{0}" is missing.': "缺少“{0}”。",
  "There are too many values.": "参数太多了。",
  "{0} Usage: /run {1}": "{0}用法：/run {1}",
  "running {0}": "运行 {0}",
  "running an action": "运行一个动作",
});
