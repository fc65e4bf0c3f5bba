import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "sign in to Foyer in a browser": "在浏览器中登录 Foyer",
  "Send that to me in a direct chat.": "请在私聊里发给我。",
  "[Open Foyer]({0}), or enter this code there: `{1}`": "[打开 Foyer]({0})，或在那里输入登录码：`{1}`",
  "Open Foyer's address in a browser, and enter this code: `{0}`":
    "请在浏览器中打开 Foyer 的地址，并输入登录码：`{0}`",
  "It works once, for ten minutes. Whoever has it can act as you, so give it to nobody.":
    "它只能用一次，十分钟内有效。拿到它的人就能以你的身份操作，请不要给任何人。",
  "There were too many wrong codes. Try again in five minutes.": "错误的登录码太多。请五分钟后再试。",
  "That code is wrong, used or expired. Get a new one.": "登录码有误、已用过或已过期。请重新获取。",
});
