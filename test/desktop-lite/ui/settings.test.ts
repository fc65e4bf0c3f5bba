import { expect, test } from "vitest";
import { startTelegram } from "../../fakes/telegram/index.ts";
import { inspect, openCompanion, shows } from "../../support/browser.ts";
import { openTeam } from "../../support/team.ts";

test("a member chooses their zone and language, and their chat follows", async (context) => {
  const team = await openTeam(startTelegram);
  const page = await openCompanion(context, team, { as: team.member, at: "/settings" });
  await page.getByLabel("Your time zone").selectOption("Asia/Tokyo");
  await shows(page.getByText("New reminders and schedules use Asia/Tokyo."));
  await inspect(page, "settings");
  await page.getByLabel("Foyer's messages in your direct chats").selectOption("zh");
  await expect
    .poll(async () => (await team.ask({ from: team.member, text: "/timezone" })).text)
    .toMatch(/时区.*Asia\/Tokyo/);
  expect((await team.ask({ from: team.owner, text: "/timezone" })).text).toContain("Europe/Berlin");
});
