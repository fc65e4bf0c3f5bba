import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "I had to stop, because someone's data was erased from this conversation. Please ask again.":
    "这段对话中有人的数据已被删除，我只好停下。请再问一次。",
});
