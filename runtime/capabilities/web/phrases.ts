import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "reading {0}": "读取 {0}",
  "reading a web page": "读取网页",
  "searching the web": "搜索网页",
});
