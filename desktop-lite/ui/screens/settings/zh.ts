export const zh = {
  "Add a device": "添加设备",
  Appearance: "外观",
  Automatic: "自动",
  Dark: "深色",
  "Enter this in the desktop app or in another browser. It signs in as you, once, within ten minutes.":
    "请在桌面应用或另一个浏览器中输入。它以你的身份登录，只能用一次，十分钟内有效。",
  "It needs a new code to get back in.": "再次登录需要新的登录码。",
  Language: "语言",
  Light: "浅色",
  "Sign out": "退出登录",
  "Sign {0} out?": "让 {0} 退出登录？",
  "Signed-in devices": "已登录的设备",
  "The sign-in link, for a phone's camera": "登录链接，可用手机相机扫描",
  "This device": "本设备",
};
