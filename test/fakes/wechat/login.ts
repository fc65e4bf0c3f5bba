import { demand } from "./rules.ts";

/** The QR login. `script` is what the phone does: a status, or a whole answer, for each poll. */
export class Login {
  script: (string | object)[] = ["scaned", "confirmed"];
  /** The tokens that came with each request for a code. */
  readonly offered: string[][] = [];
  /** What each poll gave as `verify_code`. */
  readonly digits: (string | null)[] = [];
  readonly userId = "o9cq80Scanner_x-1@im.wechat";

  constructor(private readonly credentials: () => object) {}

  newCode(query: URLSearchParams, body) {
    demand(query.get("bot_type") === "3", "bot_type is not 3");
    demand(body.local_token_list?.length <= 10, "local_token_list is missing");
    this.offered.push(body.local_token_list);
    return { qrcode: this.#code(), qrcode_img_content: `https://qr.invalid/${this.offered.length}`, ret: 0 };
  }

  status(query: URLSearchParams) {
    demand(query.get("qrcode") === this.#code(), "that is not the current code");
    demand(this.script.length > 0, "the login is over");
    this.digits.push(query.get("verify_code"));
    const step = this.script.shift();
    const answer = typeof step === "string" ? { status: step } : step;
    const isConfirmed = "status" in answer && answer.status === "confirmed";
    return isConfirmed ? { ...this.credentials(), ilink_user_id: this.userId, ...answer } : answer;
  }

  #code(): string {
    return `code+${this.offered.length}&`;
  }
}
