import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { onTestFinished } from "vitest";
import { FoyerClient } from "../../desktop-lite/client/client.ts";
import type { FakePlatform } from "../fakes/platform.ts";
import { openWorkshop } from "./workshop.ts";

/** The SDK's own client, connected to /mcp. */
export async function connect(url: string, secret: string) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${secret}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
  onTestFinished(() => client.close());

  return {
    client,
    names: async () => (await client.listTools()).tools.map(({ name }) => name).sort(),
    async call(name: string, input = {}) {
      const {
        content,
        isError = false,
        structuredContent,
      } = await client.callTool({ name, arguments: input });
      return { text: content[0].text, isError, approval_id: structuredContent?.approval_id };
    },
  };
}

/** Makes a token for Max, unless `options` says otherwise, with its clients for the API and for /mcp. */
export async function issue(team, scopes: string[], options = {}) {
  const input = { name: "laptop", who: team.address(team.member.id), scopes, ...options };
  const { secret } = await team.api.call("createToken", input);
  const { url } = team.gateway;
  return { secret, api: new FoyerClient({ url, token: secret }), mcp: await connect(url, secret) };
}

/** A workshop whose group and member have spoken, and so are known by name. Foyer has posted nothing there. */
export async function openCrew(config = {}, start?: () => Promise<FakePlatform>) {
  const team = await openWorkshop(config, { group: "listen" }, start);
  await team.tell({ from: team.member, chat: team.group, text: "morning" });
  return team;
}
