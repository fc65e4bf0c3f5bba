export const companion: Readonly<Record<string, string>> = {
  "For a day": "一天内允许",
  "For a week": "一周内允许",
  "A narrower pattern has to lie within {0}, and still cover {1}.":
    "缩小后的范围必须在 {0} 之内，并且仍然包含 {1}。",
  "There were too many wrong codes. Try again in five minutes.": "错误的登录码太多。请五分钟后再试。",
  "That code is wrong, used or expired. Get a new one.": "登录码有误、已用过或已过期。请重新获取。",
  "Foyer paused this one, so it has to be asked for anew. Send `!schedules resume {0}` in a chat.":
    "这个定时任务是 Foyer 暂停的，需要重新申请。请在会话中发送 `!schedules resume {0}`。",
  "sign in to Foyer in a browser": "在浏览器中登录 Foyer",
  "[Open Foyer]({0}), or enter this code there: `{1}`": "[打开 Foyer]({0})，或在那里输入登录码：`{1}`",
  "Open Foyer's address in a browser, and enter this code: `{0}`":
    "请在浏览器中打开 Foyer 的地址，并输入登录码：`{0}`",
  "It works once, for ten minutes. Whoever has it can act as you, so give it to nobody.":
    "它只能用一次，十分钟内有效。拿到它的人就能以你的身份操作，请不要给任何人。",
};
