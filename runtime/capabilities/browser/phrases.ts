import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "This acts on the site as whoever is signed in to that chat's browser.":
    "这会以该聊天的浏览器中已登录的身份在网站上操作。",
});
