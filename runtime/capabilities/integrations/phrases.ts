import { translator } from "../../core/language/phrase.ts";

export const say = translator({
  "{0} has no sign-in. Its credentials are in foyer.yaml.": "{0} 不使用登录，它的凭据在 foyer.yaml 里。",
  "That address belongs to no open sign-in of yours: it was used, or is over a day old. Start again.":
    "这个地址不属于你任何一次未完成的登录：它已被用过，或已超过一天。请重新开始。",
  "This uses the asker's own account.": "这会使用提问者本人的账号。",
  "connecting {0}": "连接 {0}",
  "connecting a service": "连接服务",
  "using {0} of {1}": "使用 {1} 的 {0}",
  "using a connected service": "使用已连接的服务",
});
