export const media = {
  "No provider is set up for this. An owner can name one as media.{0} in foyer.yaml.":
    "还没有为此配置服务商。管理员可以在 foyer.yaml 的 media.{0} 中指定一个。",
  "The provider of media.{0} {1}.": "media.{0} 的服务商{1}。",
  "an owner should check its {0} in foyer.yaml": "请管理员检查 foyer.yaml 中它的 {0}",
  "cannot be reached ({0})": "无法连接（{0}）",
  "could not make it ({0})": "没能生成（{0}）",
  "did not answer within {0} minutes": "在 {0} 分钟内没有响应",
  "gave an answer that I cannot use; {0}": "返回了我无法使用的内容；{0}",
  "has no such thing ({0}); {1}": "找不到所请求的内容（{0}）；{1}",
  "is failing (HTTP {0}); try again later": "出现故障（HTTP {0}）；请稍后再试",
  "redirects too often": "重定向次数过多",
  "sent more than the {0} MB that I take": "返回的内容超过了 {0} MB 的上限",

  "I could not transcribe the voice message.": "我没能转写这条语音消息。",
  "You can type it instead.": "你可以改用文字发送。",
  "A rule denies media.transcribe here.": "有规则禁止在这里使用 media.transcribe。",
  "I heard no words in it.": "我没有听到任何话语。",
  "There is no such recording.": "找不到这段录音。",
  "I transcribe recordings of up to {0} MB. Please send it in parts.":
    "我只能转写不超过 {0} MB 的录音，请分段发送。",
  "It is in none of the formats that I transcribe: Ogg, MP3, MP4, WAV, FLAC, WebM and AMR.":
    "它不是我能转写的格式：Ogg、MP3、MP4、WAV、FLAC、WebM 和 AMR。",

  "The video is ready. It is saved as `{0}`.": "视频做好了，已保存为 `{0}`。",
  "The video that was asked for will not come.": "所请求的视频无法送达了。",
  "The provider did not confirm the order. It may bill it, so I have not ordered it again.":
    "服务商没有确认这次请求。它可能仍会计费，所以我没有再次提交。",
  "It was not ready after {0} hours.": "过了 {0} 小时仍未完成。",
  "It was ordered from a provider that is no longer set up.": "生成它的服务商已不在配置中。",
};
