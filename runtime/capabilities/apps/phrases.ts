import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "The app `{0}` has made this call.": "这次调用由应用 `{0}` 发起。",
  "This app has no tool {0}. It reaches its own, and those of the integrations under `needs`.":
    "此应用没有工具 {0}。它只能使用自己的工具，以及 `needs` 中列出的集成的工具。",
  "This app has made {0} calls within a minute, which is the limit.":
    "此应用一分钟内已调用 {0} 次，达到上限。",
  "Too many calls of this app are running or waiting for approval.": "此应用正在运行或等待审批的调用过多。",
  "Task board": "任务看板",
  "The team's cards, which the agent also moves from any chat.": "团队的任务卡片，助手在任何聊天里也能操作。",
  "{0} needs an integration that is not connected.": "{0} 需要的集成尚未连接。",
  "The server {0} brings no surface.": "服务器 {0} 没有提供界面。",
  "The surface of {0} is not an HTML page of up to 10 MB.": "{0} 的界面不是 10 MB 以内的 HTML 页面。",
  "{0} has not answered within 20 seconds. It may still be starting.":
    "{0} 在 20 秒内没有响应，可能仍在启动。",
  "The app keeps these until they are revoked, and can send whatever it sees to the sites among them.":
    "应用将一直拥有这些权限，直到被撤销；它可以把看到的任何内容发送到其中的网站。",
  "opening an app": "打开应用",
  "building an app": "制作应用",
  "installing the app {0}": "安装应用 {0}",
  "installing an app": "安装应用",
  "giving an app a permission": "给应用授权",
  "reading the task board": "查看任务看板",
  "changing the task board": "修改任务看板",
});
