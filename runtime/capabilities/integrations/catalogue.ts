import { rank } from "../../core/search/rank.ts";
import entries from "./catalogue.json" with { type: "json" };
import { loopbackReturn } from "./oauth/address.ts";

export const NEEDS = ["nothing", "sign_in", "own_app", "token"] as const;

/** A service that has an MCP server of its own. Being listed here makes Foyer contact none of them. */
export interface Service {
  readonly id: string;
  readonly title: string;
  readonly category: string;
  /** What it is for, in English and Chinese, where its category's words would not say so. */
  readonly keywords?: string;
  readonly url: string;
  readonly needs: (typeof NEEDS)[number];
  readonly sse?: boolean;
  /** Its data is usually personal, so each person signs in for themselves. */
  readonly personal?: boolean;
  readonly scopes?: readonly string[];
  /** How to obtain the app or the token. */
  readonly make?: string;
  /** Where the token goes, if not after `Bearer`. */
  readonly token?: { readonly header?: string; readonly query?: string; readonly address?: boolean };
  readonly note?: string;
}

export const CATALOGUE = entries as readonly Service[];

/** What people ask of the services of each category. */
const KEYWORDS: Readonly<Record<string, string>> = {
  ai: "inference dataset 模型 推理 数据集",
  analytics: "analytics funnel retention cohort 产品分析 漏斗 留存 埋点",
  calendar: "calendar appointment availability agenda meeting booking 日历 日程 预约 会议 空闲 有空",
  cloud: "deploy hosting DNS infrastructure 部署 托管 域名 基础设施",
  cms: "CMS blog article 博客 文章 建站",
  code: "repository repo git commit PR pull merge branch 代码 仓库 合并 分支",
  contacts: "contacts phone 联系人 通讯录 电话",
  crm: "CRM leads deals prospects customers 客户 销售 线索 商机",
  data: "database SQL Postgres warehouse 数据库 数仓",
  design: "whiteboard diagram flowchart 白板 流程图",
  docs: "wiki docs knowledge 知识库 在线文档 笔记",
  files: "drive storage 网盘 云盘",
  finance: "payment invoice refund subscription 支付 付款 发票 退款 账单 订阅",
  incidents: "incident outage oncall pager 故障 事故 值班",
  mail: "email mail inbox 邮件 邮箱 收件箱",
  maps: "map directions route nearby geocode 地图 路线 导航 附近 怎么走",
  marketing: "marketing SEO campaign ads 营销 广告 推广",
  meetings: "meeting 会议",
  observability: "logs metrics traces errors crash alerts latency 日志 指标 告警 报错 崩溃",
  projects: "issue ticket bug sprint backlog project 工单 缺陷 需求 迭代 项目",
  reference: "documentation library SDK 技术文档",
  search: "web internet news scrape crawl 网上 联网 新闻 爬取",
  support: "helpdesk support 客服",
};

/**
 * The services that are not set up and that a query names. If it names none, those that do what it asks for,
 * unless one that does is set up already.
 */
export async function servicesFor(query: string, isSetUp: (id: string) => boolean): Promise<Service[]> {
  const named = CATALOGUE.filter(({ id }) => isNamedIn(query, id));
  if (named.length > 0) return named.filter(({ id }) => !isSetUp(id));

  const entries = CATALOGUE.map((service) => {
    const keywords = service.keywords ?? KEYWORDS[service.category];
    return { service, name: service.title, keywords };
  });
  const fitting = (await rank(entries, query)).filter(({ fits }) => fits).map(({ item }) => item.service);
  return fitting.some(({ id }) => isSetUp(id)) ? [] : fitting;
}

export function serviceNamed(id: string): Service | undefined {
  return CATALOGUE.find((service) => service.id === id);
}

/** What an owner has to do. `usualReturn` is where a sign-in from a chat comes back to. */
export function stepsFor({ id, title, needs, make }: Service, usualReturn: string): string[] {
  const returns = [...new Set([loopbackReturn(), usualReturn])].join(" and ");
  const connect = `Run \`foyer connect ${id}\``;
  return {
    nothing: [`${connect}. It takes no account.`],
    sign_in: [`${connect}, open the link and sign in.`],
    own_app: [
      make ?? `Create an OAuth app in your ${title} account.`,
      `Let it redirect to ${returns}`,
      `${connect}, enter the app's client id and secret, open the link and sign in.`,
    ],
    token: [make ?? `Create a token in your ${title} account.`, `${connect} and enter the token.`],
  }[needs];
}

/** Without them, Google gives no refresh token. */
export function signInParams({ url }: Service): Record<string, string> | undefined {
  const isGoogle = new URL(url).hostname.endsWith(".googleapis.com");
  return isGoogle ? { access_type: "offline", prompt: "consent select_account" } : undefined;
}

/** Whether a query has every word of a name, as "google drive files" has of `google-drive`. */
export function isNamedIn(query: string, name: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const asked = wordsOf(query);
  return wordsOf(name).every((word) => asked.includes(word));
}
