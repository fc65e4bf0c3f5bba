import { sendJson } from "../http.ts";
import type { User } from "../platform.ts";
import type { Routes } from "./api.ts";
import { demand, newId, type World } from "./world.ts";

/** Making an app by QR code. */
export class Registration {
  readonly #world: World;
  /** By QR code, what a poll is told. */
  readonly #answers = new Map<string, object>();

  constructor(world: World) {
    this.#world = world;
  }

  readonly routes: Routes = {
    "POST /oauth/v1/app/registration": ({ body, response }) => {
      const answer = body.action === "begin" ? this.#begin(body) : this.#answers.get(urlOf(body.device_code));
      demand(answer, 400, "unknown device_code");
      return void sendJson(response, "error" in answer ? 400 : 200, answer);
    },
  };

  #begin({ archetype, auth_method }) {
    demand(archetype === "PersonalAgent" && auth_method === "client_secret", 400, "invalid_request");
    const code = newId("device");
    this.#answers.set(urlOf(code), { error: "authorization_pending" });
    return { device_code: code, verification_uri_complete: urlOf(code), interval: 0.005, expires_in: 600 };
  }

  confirm(url: string, by: User, brand: "feishu" | "lark" = "feishu"): void {
    const { appId, appSecret } = this.#world;
    const user_info = { open_id: by.id, tenant_brand: brand };
    this.#answers.set(url, { client_id: appId, client_secret: appSecret, user_info });
  }

  fail(url: string, error: "expired_token" | "access_denied"): void {
    this.#answers.set(url, { error });
  }
}

function urlOf(code: string): string {
  return `https://open.feishu.cn/page/launcher?user_code=${code}`;
}
