// A server with a surface, by the MCP Apps standard's own helpers. Its arguments are the origins that the surface declares.
import { getUiCapability, registerAppResource, registerAppTool } from "@modelcontextprotocol/ext-apps/server";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const resourceUri = "ui://gauge/view.html";
const server = new McpServer({ name: "gauge", version: "1" });
const answer = (text, structuredContent) => ({ content: [{ type: "text", text }], structuredContent });

const inputSchema = { word: z.string().optional() };
registerAppTool(
  server,
  "show",
  { description: "Show the gauge", inputSchema, _meta: { ui: { resourceUri } } },
  ({ word }) =>
    answer("Shown.", { word, shownAs: getUiCapability(server.server.getClientCapabilities())?.mimeTypes }),
);
for (const [name, caller] of [
  ["nudge", "app"],
  ["reset", "model"],
]) {
  const _meta = { ui: { visibility: [caller] } };
  server.registerTool(name, { description: "Change the gauge", _meta }, () =>
    answer(`Did ${name}.`, { level: 1 }),
  );
}
registerAppResource(server, "view", resourceUri, {}, () => ({
  contents: [
    {
      uri: resourceUri,
      mimeType: "text/html;profile=mcp-app",
      text: "<h1>Gauge</h1>",
      _meta: { ui: { csp: { connectDomains: process.argv.slice(2) } } },
    },
  ],
}));
await server.connect(new StdioServerTransport());
