import {
  answerIn,
  CLIENT_DOCUMENT_PATH,
  clientMetadata,
  loopbackReturn,
  RETURN_PATH,
} from "../../../runtime/capabilities/integrations/oauth/address.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import type { GatewayContext } from "../../context.ts";
import { NotFound } from "../../http/failures.ts";
import type { HttpEndpoint } from "../../http/server.ts";
import type { Connecting } from "./connecting.ts";
import { PAGE_HEADERS } from "./page.ts";

/** Where a browser comes back from a sign-in. The one-time `state` is all that proves who it is. */
export function signInReturns(
  { config }: GatewayContext,
  connecting: Connecting,
  redact: (text: string) => string,
): HttpEndpoint {
  async function pageFor(address: string): Promise<[status: number, text: string]> {
    const answer = answerIn(address);
    if (!answer) return [400, "This is not the end of a sign-in. Start again from the link in your chat."];
    try {
      const { server } = await connecting.answer(answer, () => true);
      return [200, `${server.name} is connected. You can close this page.`];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return [400, redact(error.message)];
    }
  }

  return (scope) => {
    // A link checker's HEAD request would otherwise use the answer up.
    scope.get(RETURN_PATH, { exposeHeadRoute: false }, async (request, reply) => {
      const [status, text] = await pageFor(request.url);
      return reply.code(status).headers(PAGE_HEADERS).send(text);
    });
    scope.get(CLIENT_DOCUMENT_PATH, () => {
      const { publicUrl } = config.current;
      if (!publicUrl) throw new NotFound("There is no such document without `server.publicUrl`.");
      return {
        client_id: publicUrl + CLIENT_DOCUMENT_PATH,
        ...clientMetadata([publicUrl + RETURN_PATH, loopbackReturn()]),
      };
    });
  };
}
