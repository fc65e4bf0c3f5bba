import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "{0} will see the result.": "{0} 会看到结果。",
  "Foyer knows no such chat.": "Foyer 不知道有这个聊天。",
  "This reads the group “{0}”.": "这会读取群“{0}”的消息。",
  "This reads the direct chat of {0}.": "这会读取 {0} 的私聊消息。",
  "reading a chat's history": "查阅聊天记录",
});
