export const zh = {
  "API key": "API 密钥",
  "API key, if it needs one": "API 密钥（如果需要）",
  "Add a model": "添加模型",
  "Allow what is ticked": "允许勾选的项目",
  "An owner is asked before the agent does anything that no rule allows. These rules spare you the most common questions.":
    "没有规则允许的操作，助手都会先请示管理员。这些规则可以省去最常见的审批。",
  "Another address": "其他地址",
  "As Foyer's server reaches it.": "填写 Foyer 所在服务器能访问到的地址。",
  "As the provider spells it. The model has to be able to call tools.":
    "与服务商的写法一致。模型必须支持工具调用。",
  "Ask the bot anything, in your direct chat with it. Or try it right here, in the page's own chat.":
    "在私聊中随便问机器人点什么，也可以直接在本页面的对话里试试。",
  "Become its owner": "成为管理员",
  "Change…": "修改…",
  Channel: "渠道",
  Completed: "已完成",
  "Connect a chat platform": "连接聊天平台",
  "Context window, in tokens": "上下文窗口（token 数）",
  "Default model": "默认模型",
  "Each step is saved as it is done. Any can be skipped, or changed later.":
    "每一步完成后即保存。任何一步都可以跳过，或以后再改。",
  "First reply": "首条回复",
  "Foyer answers nobody whom it does not know. An owner lets others in, and decides what the agent may do.":
    "Foyer 不回答陌生人。管理员负责批准他人加入，并决定助手可以做什么。",
  "Foyer dials out to it, so your server needs no public address.":
    "Foyer 主动连接平台，服务器不需要公网地址。",
  "Foyer is ready": "Foyer 已就绪",
  "Foyer sends it one short request, and saves it only if it answers.":
    "Foyer 会发送一个简短的请求，模型回答后才保存。",
  "Get a key by signing in": "登录以获取密钥",
  "Its settings and its key are deleted.": "它的设置和密钥会被删除。",
  "Make that account an owner": "将该账号设为管理员",
  Model: "模型",
  "Model name": "模型名称",
  "Model provider": "模型服务商",
  "Most speak `openai`, which is chat completions.": "大多数使用 `openai`，即 chat completions。",
  "Next step": "下一步",
  "Next, add the bot to a group or have a colleague write to it. Their requests appear under Approvals.":
    "接下来可以把机器人加进群，或请同事给它发消息。他们的申请会出现在“审批”中。",
  "No answer? Check the steps for {0}": "没有回应？请核对 {0} 的设置步骤",
  "Nobody is an owner on {0} yet. Write to the bot there, and it answers with a code.":
    "{0} 上还没有管理员。在那里给机器人发条消息，它会回复一个配对码。",
  Ownership: "认领",
  "Previous step": "上一步",
  "Remove the model": "移除模型",
  Rules: "规则",
  "Say hello": "打个招呼",
  "Send this line to the bot, in a direct chat:": "在私聊中把这一行发给机器人：",
  "Set up Foyer": "设置 Foyer",
  "Set-up steps": "设置步骤",
  "Sign in at {0} to get it": "登录 {0} 获取",
  "Skip this step": "跳过这一步",
  "The API that it speaks": "接口类型",
  "The answer was written, but the platform refused it.": "回答已生成，但被平台拒收。",
  "The code that {0} shows": "{0} 显示的授权码",
  "The first is the default. In a chat, `!model` switches to another.":
    "第一个是默认模型。在会话中可用 `!model` 切换。",
  "The first reply has reached {0}.": "第一条回复已送达 {0}。",
  "The model answers, and is saved.": "模型可以回答，已保存。",
  "They are written into foyer.yaml, and can be revoked under Permissions.":
    "这些规则会写入 foyer.yaml，可在“权限”中撤销。",
  "This page moves on as soon as it arrives.": "收到后，本页会自动进入下一步。",
  "This step needs a channel.": "这一步需要先有渠道。",
  "Type a key instead": "改为输入密钥",
  "Waiting for your message…": "正在等待你的消息…",
  "What may members do unasked?": "成员无需审批就能做什么？",
  "What the server is set to. Some drop the rest without a word.":
    "填写模型服务的实际设置。有的服务会悄悄丢弃超出的部分。",
  "Your message arrived, and the answer waits for your approval.": "你的消息已收到，回答正在等待你审批。",
  "Your message arrived, but the answer failed. The bot has told you why.":
    "你的消息已收到，但回答失败了。机器人已告知原因。",
  "Your message arrived. The answer is on its way…": "你的消息已收到，正在回答…",
  "Your models": "你的模型",
  "Your pairing code": "你的配对码",
  "{0} (already allowed)": "{0}（已允许）",
  "{0} is an owner.": "{0} 是管理员。",
};
