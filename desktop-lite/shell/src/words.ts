const ENGLISH = {
  title: "Connect to your Foyer",
  address: "Address",
  code: "One-time code",
  hint: "Run “foyer open” on the server, or send “!open” to the bot in a direct chat. You can paste the whole link as the address.",
  connect: "Connect",
  notAnAddress: "Give an address such as https://foyer.example.ts.net or localhost:8080.",
  notEncrypted:
    "Over plain HTTP your sign-in could be read on the way. Use HTTPS, Tailscale or an SSH forward.",
  unreachable: "Foyer does not answer there. Check the address, the certificate, and that Foyer is running.",
  retrying: "Foyer cannot be reached. This window opens it as soon as it answers.",
  notKept: "The sign-in could not be stored, as when there is no keyring, so it lasts until you quit.",
  open: "Open Foyer",
  unpair: "Sign out",
  quit: "Quit",
  waiting: "Waiting for approval",
  offline: "Not connected",
  notAwaited: "Foyer is not waiting for a sign-in here. Start again in its window.",
  connected: "Connected. You can close this page.",
};

export type Words = typeof ENGLISH;

const CHINESE: Words = {
  title: "连接到你的 Foyer",
  address: "地址",
  code: "一次性登录码",
  hint: "在服务器上运行“foyer open”，或在私聊中向机器人发送“!open”。也可以把整个链接粘贴到地址栏。",
  connect: "连接",
  notAnAddress: "请填写地址，例如 https://foyer.example.ts.net 或 localhost:8080。",
  notEncrypted: "通过明文 HTTP，登录凭据可能在途中被读取。请使用 HTTPS、Tailscale 或 SSH 转发。",
  unreachable: "该地址上的 Foyer 没有响应。请检查地址、证书，以及 Foyer 是否在运行。",
  retrying: "暂时无法连接 Foyer。一旦恢复，此窗口会自动打开它。",
  notKept: "登录凭据未能保存（例如没有钥匙串），退出后需要重新登录。",
  open: "打开 Foyer",
  unpair: "退出登录",
  quit: "退出",
  waiting: "等待审批",
  offline: "未连接",
  notAwaited: "Foyer 没有在此等待登录。请回到它的窗口重新开始。",
  connected: "已连接，可以关闭此页面。",
};

export function languageOf(locale: string): "en" | "zh" {
  return /^zh/i.test(locale) ? "zh" : "en";
}

export function wordsFor(locale: string): Words {
  return languageOf(locale) === "zh" ? CHINESE : ENGLISH;
}
