import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "No action is declared. An owner can add one under `actions` in foyer.yaml.":
    "还没有定义任何操作。管理员可以在 foyer.yaml 的 `actions` 下添加。",
  "There is no such action.": "没有这个操作。",
  "Send `!run` with one of these:": "请发送 `!run` 并跟上其中一个：",
  "run an action that an owner has declared, or list them": "执行管理员定义的操作，或列出它们",
});
