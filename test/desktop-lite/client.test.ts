import { expect, test } from "vitest";
import { readToken } from "../../gateway/config/home.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam } from "../support/team.ts";
import { generateOperations } from "./generate-operations.ts";

test("the client's types are those of the OpenAPI document that the gateway serves", async () => {
  const team = await openTeam(startTelegram);
  const headers = { authorization: `Bearer ${readToken(team.home)}` };
  const document = await (await fetch(`${team.gateway.url}/api/v1/openapi.json`, { headers })).json();

  expect(document.openapi).toBe("3.1.0");
  await expect(generateOperations(document)).toMatchFileSnapshot(
    "../../desktop-lite/client/operations.gen.ts",
  );
});
