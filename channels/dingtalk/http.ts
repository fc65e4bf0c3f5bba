import { z } from "zod";
import { networkFault } from "../network.ts";
import type { Network } from "../port.ts";
import { lenient, parseJson } from "../shared/json.ts";
import { withDeadline } from "../shared/requests.ts";
import { Rejected, Unanswered } from "./failures.ts";

const TIMEOUT_MS = 30_000;
const UPLOAD_TIMEOUT_MS = 300_000;
const MAX_DETAIL_LENGTH = 300;

/** The newer host fails with a status and `code`, and the older with `errcode` inside a 200. */
const verdictSchema = z.object({
  code: z
    .string()
    .regex(/^[\w.-]{1,80}$/)
    .optional()
    .catch(undefined),
  message: lenient(z.string()),
  errcode: lenient(z.coerce.number()),
  errmsg: lenient(z.string()),
  success: lenient(z.boolean()),
});

export interface Call<Answer> {
  readonly url: string | URL;
  readonly method?: "POST" | "PUT";
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: object | FormData;
  readonly answer: z.ZodType<Answer>;
  /** What the request carries that must not come back in an error. */
  readonly secrets: readonly string[];
  readonly signal?: AbortSignal;
}

/** One attempt, with a timeout. Rejects with a `Failure`. */
export async function request<Answer>(network: Network, call: Call<Answer>): Promise<Answer> {
  const { status, json } = await exchange(network, call);
  const { code = "", message, errcode, errmsg, success } = verdictSchema.safeParse(json).data ?? {};
  const rejected = (name: string, detail = ""): Rejected =>
    new Rejected(status, name, without(call.secrets, detail));

  if (errcode) throw rejected(String(errcode), errmsg);
  if (status !== 200) throw rejected(code, message);
  if (success === false) throw rejected(code || "unsuccessful", message);

  const answer = call.answer.safeParse(json);
  if (!answer.success) throw new Unanswered("the reply did not come from its API", false);
  return answer.data;
}

function exchange(network: Network, call: Call<unknown>): Promise<{ status: number; json: unknown }> {
  const { url, method = "POST", body } = call;
  const isUpload = body instanceof FormData;
  return withDeadline(isUpload ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS, call.signal, async (signal) => {
    const type = isUpload ? undefined : { "content-type": "application/json" };
    const response = await network.fetch(url, {
      method,
      // Without `accept`, some endpoints answer in XML.
      headers: { accept: "application/json", ...type, ...call.headers },
      body: isUpload ? body : JSON.stringify(body),
      // A redirect would take the credentials along.
      redirect: "manual",
      signal,
    });
    return { status: response.status, json: parseJson(await response.text()) };
  }).catch((error: unknown) => {
    throw unanswered(error, call.secrets);
  });
}

export function unanswered(error: unknown, secrets: readonly string[]): Unanswered {
  const { reason, neverSent } = networkFault(error);
  return new Unanswered(without(secrets, reason), neverSent);
}

/** The values in an address's query, which is where DingTalk puts tickets, sessions and signatures. */
export function secretsIn(url: URL): string[] {
  return [...url.searchParams.values()];
}

function without(secrets: readonly string[], text: string): string {
  const forms = secrets.filter(Boolean).flatMap((secret) => [secret, encodeURIComponent(secret)]);
  return forms.reduce((rest, form) => rest.replaceAll(form, "[hidden]"), text).slice(0, MAX_DETAIL_LENGTH);
}
