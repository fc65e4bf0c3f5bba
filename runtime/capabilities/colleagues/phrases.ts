import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "looking up colleagues": "查找同事",
  "I know nobody here as “{0}”.": "我不认识这里叫“{0}”的人。",
  "“{0}” could be {1}. Say which.": "“{0}”可能是 {1}。请说明是哪一位。",
  "asking colleagues": "询问同事",
  "colleagues' answers": "同事的回答",
  "I will go on when all have answered, or at {0}.": "所有人回答后我会继续，最迟在 {0}。",
  "(`!stop {0}` cancels that.)": "（发送 `!stop {0}` 可取消。）",
  "A reminder.": "提醒一下。",
  "That question has closed, so I have passed nothing on.": "这个问题已经结束，所以我没有转达任何内容。",
  "An answer can have {0} characters. Send a shorter one.": "回答最多 {0} 个字符。请发一个短一些的。",
  "Thanks. I will pass that on.": "谢谢，我会转达。",
  "I will say that you passed.": "我会说明你选择不回答。",
  "everyone in “{0}”{1}": "“{0}”里的所有人{1}",
  ", outsiders too": "（包括外部人员）",
  "{0}, {1} asks:": "{0}，{1} 问：",
  "Reply to this message, or send `!answer {0}` and your answer, by {1}.":
    "请在 {1} 之前回复这条消息，或发送 `!answer {0}` 加上你的回答。",
  "Your answer will be shown to {0}. I pass on nothing else that you write.":
    "{0}会看到你的回答。你发给我的其他内容都不会转达。",
  "`!pass {0}` declines.": "不想回答可发送 `!pass {0}`。",
  Pass: "不回答",
});
