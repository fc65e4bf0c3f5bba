/** Answered inside an HTTP 200. */
export class Refusal extends Error {
  constructor(readonly answer: { ret?: number; errcode?: number; errmsg: string }) {
    super(answer.errmsg);
  }
}

/** A refusal that a correct client never meets. */
export class Violation extends Refusal {
  constructor(errmsg: string) {
    super({ ret: -3, errmsg });
  }
}

export function demand(condition: unknown, rule: string): void {
  if (!condition) throw new Violation(rule);
}

export function demandAppHeaders(headers): void {
  demand(headers["ilink-app-id"] === "bot", "iLink-App-Id is missing");
  demand(/^\d+$/.test(headers["ilink-app-clientversion"]), "iLink-App-ClientVersion is missing");
}

export function demandPostHeaders(headers): void {
  demand(headers["content-type"] === "application/json", "the body is not declared as JSON");
  demand(headers.authorizationtype === "ilink_bot_token", "AuthorizationType is missing");
  const uin = Buffer.from(headers["x-wechat-uin"] ?? "", "base64").toString();
  demand(/^\d+$/.test(uin) && Number(uin) < 2 ** 32, "X-WECHAT-UIN is no uint32 in base64");
}

export function demandBaseInfo(info, headers): void {
  const [major, minor, patch] = String(info?.channel_version).split(".").map(Number);
  const packed = major * 65_536 + minor * 256 + patch;
  demand(packed === Number(headers["ilink-app-clientversion"]), "base_info and the header differ in version");
  demand(/^[!-~]+\/[!-~]+$/.test(info.bot_agent), "bot_agent is not Name/version");
}

/** As JSON, with each bigint as a bare number. */
export function toWire(answer: object): string {
  const json = JSON.stringify(answer, (_, value) => (typeof value === "bigint" ? `uint64:${value}` : value));
  return json.replace(/"uint64:(\d+)"/g, "$1");
}
