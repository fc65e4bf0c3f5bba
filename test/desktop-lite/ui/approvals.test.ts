import { expect, test } from "vitest";
import { startDingTalk } from "../../fakes/dingtalk/index.ts";
import { startSlack } from "../../fakes/slack/index.ts";
import { inspect, isGone, openCompanion, shows } from "../../support/browser.ts";
import { call, contentOf, openWorkshop, put, read, write } from "../../support/workshop.ts";

test("a request from Slack is approved in the page, with its diff, and answered in Slack", async (context) => {
  const team = await openWorkshop({}, {}, startSlack);
  put(team.shared, "rota.md", "# Rota\nMonday: Max\nTuesday: Olga\n");
  const page = await openCompanion(context, team);
  await shows(page.getByText("Nothing is waiting"));
  await inspect(page, "approvals-empty");

  await team.work(
    { from: team.member, ...team.inGroup },
    write("shared/rota.md", "# Rota\nMonday: Gus\nTuesday: Olga\n"),
  );
  await team.tell({ from: team.platform.user("Nina"), text: "hello" });
  const card = page.getByRole("article");
  await shows(card.getByText("+Monday: Gus"));
  await shows(page.getByText("Asking to be let in"));
  expect(await card.innerText()).toMatch(
    /Max · #?Crew.*files\.write.*shared\/rota\.md.*-Monday: Max.*Everyone in the group/s,
  );
  await inspect(page, "approvals");

  await card.getByRole("button", { name: "Allow once" }).click();
  await shows(card.getByText("Allowed"));
  await expect.poll(() => team.texts(team.group).at(-1)).toBe("Done.");
  expect(contentOf(team.shared, "rota.md")).toContain("Monday: Gus");

  await page.getByRole("button", { name: "Clear decided" }).click();
  await isGone(card);
});

test("a lasting approval can be narrowed but not widened, and is revoked under Permissions", async (context) => {
  const team = await openWorkshop({
    permissions: [{ allow: "web.search" }, { deny: "shell.network", who: "guest" }],
  });
  const page = await openCompanion(context, team);
  const remember = (name) => {
    put(team.sharedMemory, `${name}.md`, "We ship on Mondays.");
    return call("memory_correct", { name: `shared/${name}.md`, text: "We ship on Fridays." });
  };
  await team.work({ from: team.member }, remember("releases/day"));

  await page.getByRole("button", { name: "For longer…" }).click();
  await page.getByLabel("For how long").selectOption("For a week");
  const pattern = page.getByLabel("What memory.write may reach");
  await pattern.fill("*");
  await page.getByRole("button", { name: "Allow", exact: true }).click();
  await shows(page.getByRole("dialog").getByText("has to lie within shared/*"));
  expect([await pattern.inputValue(), await pattern.getAttribute("aria-invalid")]).toEqual(["*", "true"]);
  await inspect(page, "approvals-lasting");

  await pattern.fill("shared/releases/*");
  await pattern.press("Enter");
  await shows(page.getByRole("article").getByText("For a week"));
  await team.settled();
  expect(await team.work({ from: team.member }, remember("releases/hour"))).toHaveLength(1);
  expect(await team.work({ from: team.member }, remember("salaries"))).toEqual([]);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("perm");
  await page.keyboard.press("Enter");
  const rule = page.getByRole("listitem").filter({ hasText: "shared/releases/*" });
  await shows(rule);
  await inspect(page, "permissions");
  await rule.getByRole("button", { name: "Revoke" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await isGone(rule);
  expect(await team.work({ from: team.member }, remember("releases/minute"))).toEqual([]);
});

test("the keyboard decides only the card that it has chosen", async (context) => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/first.md"));
  await team.work({ from: team.owner }, write("shared/second.md"));
  const page = await openCompanion(context, team);
  await shows(page.getByRole("article").nth(1));

  for (const key of ["a", "j", "d", "j", "Alt+d", "a"]) await page.keyboard.press(key);
  await expect.poll(() => contentOf(team.shared, "second.md")).toBe("new");
  await shows(page.getByRole("article").first().getByText("Denied"));
  expect(contentOf(team.shared, "first.md")).toBeUndefined();
});

test("a stranger and a group are let in from the page", async (context) => {
  const team = await openWorkshop({}, { group: null });
  const nina = team.platform.user("Nina");
  await team.ask({ from: nina, text: "hello" });
  await team.tell({ from: team.member, ...team.inGroup, text: "hello" });
  const page = await openCompanion(context, team);

  await page.getByRole("button", { name: "Let in as a member" }).click();
  await page.getByRole("button", { name: "Approve…" }).click();
  expect(await page.getByLabel("What Foyer reads").locator("option").count()).toBe(2);
  await page.getByLabel("Outsiders are in this group").check();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await shows(page.getByText("Nothing is waiting"));

  expect(await team.api.call("listPeople", {})).toContainEqual(
    expect.objectContaining({ name: "Nina", role: "member" }),
  );
  expect(await team.api.call("listGroups", {})).toMatchObject([{ mode: "mention", external: true }]);
});

test("listening is not offered where the platform gives a bot only mentions", async (context) => {
  const team = await openWorkshop({}, { group: null }, startDingTalk);
  await team.tell({ from: team.member, ...team.inGroup, text: "hello" });
  const page = await openCompanion(context, team);

  await page.getByRole("button", { name: "Approve…" }).click();
  expect(await page.getByLabel("What Foyer reads").textContent()).toBe("Only what is addressed to it");
});

test("a member sees their own requests, decides only what is theirs, and has no owner's screen", async (context) => {
  const team = await openWorkshop();
  await team.work({ from: team.owner }, write("shared/olgas-secret.md"));
  await team.work({ from: team.member }, write("shared/plan.md"));
  const page = await openCompanion(context, team, { as: team.member });
  await shows(page.getByText("Waiting for an owner"));

  put(team.ownFolder(team.member), "notes.md", "old");
  await team.work({ from: team.member }, read("notes.md"), write("notes.md"));
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect.poll(() => contentOf(team.ownFolder(team.member), "notes.md")).toBe("new");

  expect(await page.locator("body").innerText()).not.toMatch(/olgas-secret|Channels/);
});

test("hostile names and arguments stay text", async (context) => {
  const team = await openWorkshop();
  const markup = `<img src="${team.gateway.url}/planted.png" onerror="document.title='run'"><b>bold</b>`;
  const page = await openCompanion(context, team);
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));

  await team.ask({ from: team.platform.user(markup), text: "hello" });
  await team.work(
    { from: team.member },
    write("shared/a\u202etxt.md", `${markup}\n![](${team.gateway.url}/planted.png)`),
  );
  await shows(page.getByRole("article").getByText(markup));
  await shows(page.getByRole("listitem").getByText("<img src="));

  expect(await page.locator("main img, main b").count()).toBe(0);
  expect(await page.getByRole("article").innerText()).not.toContain("\u202e");
  expect(requested.filter((url) => url.includes("planted"))).toEqual([]);
});

test("a lost connection shows, and what happened meanwhile is there when it is back", async (context) => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/before.md"));
  const page = await openCompanion(context, team);
  await shows(page.getByRole("article").getByText("shared/before.md"));

  await page.route("**/api/**", (route) => route.abort());
  team.home.configure({ ...team.config, server: { port: new URL(team.gateway.url).port } });
  await team.restart();
  await shows(page.getByText("The connection to Foyer is lost"));
  await team.decide("deny");
  await team.work({ from: team.member }, write("shared/meanwhile.md"));

  await page.unrouteAll();
  await shows(page.getByRole("article").getByText("shared/meanwhile.md"));
  await isGone(page.getByText("The connection to Foyer is lost"));
  expect(await page.getByRole("article").count()).toBe(1);
});

test("a request that hung when the connection was lost does not hold up the screens afterwards", async (context) => {
  const team = await openWorkshop();
  team.home.configure({ ...team.config, server: { port: new URL(team.gateway.url).port } });
  const page = await openCompanion(context, team);
  await shows(page.getByText("Nothing is waiting"));
  await page.route("**/api/v1/usage*", (route) => route.abort(), { times: 1 });
  await page.getByRole("link", { name: "Usage" }).click();
  await shows(page.getByText("Foyer cannot be reached"));

  const hung = new Promise((resolve) => void page.route("**/api/v1/status", resolve, { times: 1 }));
  await team.ask({ from: team.platform.user("Nina"), text: "hello" });
  await hung;
  await team.restart();
  await team.ask({ from: team.platform.user("Noor"), text: "hello" });

  await shows(page.getByRole("link", { name: "Approvals 2" }));
  await shows(page.getByText("Nothing was used in this span"));
});

test.for([
  ["Let in as a member", "mouse"],
  ["Decline", "mouse"],
  ["Decline", "touch"],
])(
  "a double click on %s by %s decides one stranger, though the next slides under it",
  async ([name, by], context) => {
    const team = await openWorkshop();
    for (const stranger of ["Nina", "Omar", "Pia"])
      await team.tell({ from: team.platform.user(stranger), text: "hello" });
    const page = await openCompanion(context, team, { hasTouch: by === "touch" });
    const buttons = page.getByRole("button", { name });
    await shows(buttons.nth(2));
    const { x, y } = await buttons.first().boundingBox();
    const session = await page.context().newCDPSession(page);
    const timestamp = Date.now() / 1000;
    async function click(clickCount: number) {
      const at = { x: x + 5, y: y + 5, timestamp: timestamp + clickCount / 10 };
      if (by === "touch") {
        await session.send("Input.dispatchTouchEvent", {
          type: "touchStart",
          touchPoints: [at],
          timestamp: at.timestamp,
        });
        await session.send("Input.dispatchTouchEvent", {
          type: "touchEnd",
          touchPoints: [],
          timestamp: at.timestamp,
        });
        return;
      }
      for (const type of ["mousePressed", "mouseReleased"] as const)
        await session.send("Input.dispatchMouseEvent", { type, button: "left", clickCount, ...at });
    }

    await click(1);
    await isGone(buttons.nth(2));
    expect(await buttons.first().boundingBox()).toMatchObject({ x, y });
    await click(2);
    // A click of its own still counts, and is answered after the stray one would have been.
    await page.getByRole("listitem").filter({ hasText: "Pia" }).getByRole("button", { name }).click();
    await isGone(page.getByText("Pia"));
    expect(team.gateway.status().requests.map(({ name }) => name)).toEqual(["Omar"]);
  },
);
