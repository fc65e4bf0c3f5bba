export const apps = {
  "Task board": "任务看板",
  "The team's cards, which the agent also moves from any chat.": "团队的任务卡片，助手在任何聊天里也能操作。",
  "The app `{0}` has made this call.": "这次调用由应用 `{0}` 发起。",
  "This app has no tool {0}. It reaches its own, and those of the integrations under `needs`.":
    "此应用没有工具 {0}。它只能使用自己的工具，以及 `needs` 中列出的集成的工具。",
  "This app has made {0} calls within a minute, which is the limit.":
    "此应用一分钟内已调用 {0} 次，达到上限。",
  "Too many calls of this app are running or waiting for approval.": "此应用正在运行或等待审批的调用过多。",
  "{0} needs an integration that is not connected.": "{0} 需要的集成尚未连接。",
  "The server {0} brings no surface.": "服务器 {0} 没有提供界面。",
  "The surface of {0} is not an HTML page of up to 10 MB.": "{0} 的界面不是 10 MB 以内的 HTML 页面。",
  "{0} has not answered within 20 seconds. It may still be starting.":
    "{0} 在 20 秒内没有响应，可能仍在启动。",
  "The app keeps these until they are revoked, and can send whatever it sees to the sites among them.":
    "应用将一直拥有这些权限，直到被撤销；它可以把看到的任何内容发送到其中的网站。",
  "What its tools are asked goes to {0}.": "对其工具的请求会发送到 {0}。",
  "It runs `{0}` on Foyer's host, outside the sandbox.": "它会在 Foyer 的主机上、沙箱之外运行 `{0}`。",
  "Members and owners may use `{0}` unasked.": "成员和管理员无需审批即可使用 `{0}`。",
  "An app or an integration is called {0} already.": "已经有名为 {0} 的应用或集成。",
  "This adds {0} to foyer.yaml.": "这会把 {0} 加入 foyer.yaml。",
  "That address worked only once. Open the app again.": "该地址只能使用一次，请重新打开应用。",
  "This site has Foyer's own origin, so it could act as you. Give it a host name or a port of its own.":
    "此网站与 Foyer 同源，可能冒用你的身份。请为它使用单独的主机名或端口。",
  "{0} comes with its server, which another app needs. Remove that app first, or hide this one with a rule that denies `apps.open`.":
    "{0} 随其服务器而来，而另一个应用需要这个服务器。请先移除那个应用，或用一条拒绝 `apps.open` 的规则隐藏它。",
  "There is no such app here.": "这里没有这个应用。",
  "`!connect {0}` sets it up.": "发送 `!connect {0}` 即可设置。",
};
