import { expect, test } from "vitest";
import { openAgents } from "../../support/agents.ts";
import { openCompanion, shows } from "../../support/browser.ts";

test("another agent is chosen in the chat, with the models that it can use, and the conversation carries over", async (context) => {
  const team = await openAgents(context, "claude-code");
  team.model.script = () => `Answer ${team.model.requests.length}`;
  const page = await openCompanion(context, team, { at: "/chat" });
  const models = () => page.getByLabel("Model that answers").getByRole("option").allTextContents();
  async function ask(text: string) {
    const count = team.model.requests.length;
    await page.getByRole("textbox").fill(text);
    await page.keyboard.press("Enter");
    await shows(page.getByText(`Answer ${count + 1}`));
    await team.settled();
    return team.model.requests.at(-1).api;
  }

  await expect.poll(models).toHaveLength(1);
  expect(await ask("The word is quince")).toBe("anthropic");
  await page.getByLabel("Agent that answers").selectOption("builtin");
  await expect.poll(models).toHaveLength(3);
  expect(await ask("Which word?")).toBe("openai");
  expect(team.shown()).toContain("The word is quince");
});
