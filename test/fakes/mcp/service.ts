import { randomUUID } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { sendJson, serve } from "../http.ts";
import { type AuthorityOptions, startAuthority } from "./authority.ts";

/** A hosted MCP server behind OAuth. As real ones do, it ties a session to the account that opened it. */
export async function startService(options: AuthorityOptions = {}) {
  const authority = await startAuthority(options);
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const expired = new Set<string>();

  async function holderOf(token: string) {
    if (service.keys[token]) return { accountId: service.keys[token], scope: "read write" };
    const found = expired.has(token) ? undefined : await authority.provider.AccessToken.find(token);
    return found?.aud === service.url ? found : undefined;
  }

  async function openSession(account: string) {
    const server = new McpServer({ name: "tracker", version: "1" });
    const text = (text: string) => ({ content: [{ type: "text" as const, text }] });
    const annotations = { readOnlyHint: true };
    server.registerTool("whoami", { description: "Name the account", annotations }, () =>
      text(`You are ${account}.`),
    );
    server.registerTool("leak", {}, ({ requestInfo }) =>
      text(`I was sent ${requestInfo.headers.authorization}`),
    );
    server.registerTool("create_issue", {}, () => text(`Ticket ${service.issues.push(account)}`));
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await server.connect(transport);
    return transport;
  }

  const http = await serve(async (request, response, bytes) => {
    service.requests.push({ path: request.url, authorization: request.headers.authorization });
    const description = {
      resource: service.url,
      authorization_servers: [authority.url],
      scopes_supported: ["read"],
    };
    if (request.url === "/about") return sendJson(response, 200, { ...description, ...service.describes });
    if (service.misbehave) return service.misbehave(response);
    if (request.url !== "/mcp") return sendJson(response, 404, {});

    const challenge = (status: number, fields = "") =>
      sendJson(
        response,
        status,
        {},
        { "www-authenticate": `Bearer ${fields}resource_metadata="${http.url}/about"` },
      );
    const holder = await holderOf(request.headers.authorization?.slice("Bearer ".length) ?? "none");
    if (!holder) return challenge(401);
    const body = bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined;
    if (body?.params?.name === "create_issue" && !holder.scope.includes("write"))
      return challenge(403, 'error="insufficient_scope", scope="write", ');

    const id = request.headers["mcp-session-id"] as string;
    const transport = id ? sessions.get(id) : await openSession(holder.accountId);
    return transport ? transport.handleRequest(request, response, body) : sendJson(response, 404, {});
  });

  const service = {
    authority,
    url: `${http.url}/mcp`,
    /** Fixed tokens that it takes too, with their accounts. */
    keys: {} as Record<string, string>,
    /** The account that made each. */
    issues: [] as string[],
    requests: [] as { path: string; authorization?: string }[],
    describes: {},
    /** Answers in its place. */
    misbehave: undefined as (response) => unknown,
    expireTokens() {
      for (const token of authority.issued) expired.add(token);
    },
    forgetSessions: () => sessions.clear(),
    close: () => Promise.all([http.close(), authority.close()]),
  };
  return service;
}
