import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "This acts on the site as whoever is signed in to that chat's browser.":
    "这会以该聊天的浏览器中已登录的身份在网站上操作。",
  "browsing {0}": "浏览 {0}",
  "using the browser": "使用浏览器",
  "clicking and typing on {0}": "在 {0} 上点击和输入",
  "the browser to be handed back": "浏览器交还",
  "Waiting for the browser to be handed back. I will go on by myself then.":
    "正在等待浏览器交还，之后我会自动继续。",
  "Please take the browser over in the companion (`!open`), and hand it back when you are done: {0}":
    "请在伴侣应用（`!open`）里接管浏览器，完成后交还：{0}",
});
