import type { FastifyRequest } from "fastify";
import { isProgram, type Token } from "../../../runtime/core/people/tokens.ts";
import type { Identify } from "../../http/caller.ts";
import { Forbidden } from "../../http/failures.ts";
import type { HttpEndpoint } from "../../http/server.ts";
import type { McpServerDeps } from "./mcp-tools.ts";

const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** `/mcp`, over Streamable HTTP. It has no sessions, so a request has the rights of its own token and no others. */
export function mcpEndpoint(identify: Identify, deps: McpServerDeps): HttpEndpoint {
  async function tokenOf({ headers: { origin, authorization } }: FastifyRequest): Promise<Token> {
    // Only browsers send one.
    if (origin !== undefined && !LOOPBACK_ORIGIN.test(origin))
      throw new Forbidden(
        "A web page cannot use /mcp. Connect from a program, which sends no Origin header.",
      );
    const { token } = await identify(authorization);
    if (!isProgram(token))
      throw new Forbidden("/mcp takes a named token, not the owner's. Make one with `foyer tokens create`.");
    return token;
  }

  return (scope, signalOf) => {
    // The SDK reads the body, and answers for a malformed one in JSON-RPC.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "string" }, (_request, body, done) => done(null, body));

    // Once before the body is read, and once after, since that can take a while.
    scope.addHook("onRequest", async (request) => void (await tokenOf(request)));
    scope.all<{ Body: string | undefined }>("/mcp", async (request, reply) => {
      if (request.method !== "POST") {
        const error = "Send each message as a POST. There is no session and no stream to open or close.";
        return reply.code(405).header("allow", "POST").send({ error });
      }
      const signal = signalOf(reply);
      const { answer } = await import("./mcp-server.ts");
      return answer(await tokenOf(request), asWebRequest(request), signal, deps);
    });
  };
}

function asWebRequest({ headers, body }: FastifyRequest<{ Body: string | undefined }>): Request {
  const names = ["accept", "content-type", "mcp-protocol-version"].filter((name) => name in headers);
  const passed = Object.fromEntries(names.map((name) => [name, String(headers[name])]));
  return new Request("http://foyer/mcp", { method: "POST", headers: passed, body });
}
