import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  planning: "制定计划",
  waiting: "等待",
  "briefing helpers": "给助手分派任务",
  "the reports of helpers": "助手的汇报",
  "a command to end ({0})": "命令结束（{0}）",
  "{0} ({1})": "{0}（{1}）",
  "I will go on when the command has ended: {0}": "命令结束后我会继续：{0}",
  "I will go on at {0}: {1}": "我会在 {0} 继续：{1}",
  "(`!stop {0}` cancels that.)": "（`!stop {0}` 可以取消。）",
});
