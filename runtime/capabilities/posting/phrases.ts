import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "Everyone in “{0}”{1}": "“{0}”里的所有人{1}",
  ", outsiders too,": "（包括外部人员）",
  "{0} will read this.": "{0}会看到这条消息。",
  "posting to another chat": "向其他会话发消息",
});
