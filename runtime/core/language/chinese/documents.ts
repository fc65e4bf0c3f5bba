export const documents = {
  "I could not send a file. {0} It stays on Foyer's server, as {1}.":
    "有一个文件未能发送。{0}它仍保存在 Foyer 的服务器上：{1}。",
  "I send files of up to {0} MB.": "我最多能发送 {0} MB 的文件。",
  "{0} takes files of up to {1} MB.": "{0} 最多接收 {1} MB 的文件。",
  "{0} takes no files.": "{0} 不接收文件。",
};
