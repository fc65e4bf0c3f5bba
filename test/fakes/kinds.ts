import { DINGTALK } from "./dingtalk/index.ts";
import { DISCORD } from "./discord/index.ts";
import { FEISHU } from "./feishu/index.ts";
import type { Kind } from "./platform.ts";
import { SLACK } from "./slack/index.ts";
import { TELEGRAM } from "./telegram/index.ts";
import { WECHAT } from "./wechat/index.ts";
import { WECOM } from "./wecom/index.ts";

/** The fake of every platform. */
export const KINDS: readonly Kind[] = [TELEGRAM, SLACK, DISCORD, FEISHU, DINGTALK, WECHAT, WECOM];
