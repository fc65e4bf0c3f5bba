import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { NEVER } from "../../fakes/model/index.ts";
import { accessibilityFaults, inspect, isGone, openCompanion, shows } from "../../support/browser.ts";
import { mcp } from "../../support/integrations.ts";
import { openTracker, WHOAMI } from "../../support/signing-in.ts";
import { halfAnAnswer } from "../../support/streaming.ts";
import { openTasks, plan, wait } from "../../support/tasks.ts";
import { gate, png } from "../../support/team.ts";
import { contentOf, openWorkshop, put, read, write } from "../../support/workshop.ts";

const ROTA = "# Rota\nMonday: Max\nTuesday: Olga\n";
const ANSWER =
  "**Max** has Monday:\n\n| Day | Who |\n|---|---|\n| Monday | Max |\n| Tuesday | Olga |\n\n```sh\ngrep Monday shared/rota.md\n```";

const composer = (page: Page) => page.getByRole("textbox", { name: "Message Foyer" });
const log = (page: Page) => page.getByRole("log");
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name });

async function send(page: Page, text: string) {
  await isGone(page.getByText("Sending your message"));
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

function bring(page: Page, way: "paste" | "drop", name: string) {
  return composer(page).evaluate(
    (box, { way, name }) => {
      const data = new DataTransfer();
      data.items.add(new File([`It came by ${way}.`], name, { type: "text/plain" }));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      box.dispatchEvent(way === "paste" ? new ClipboardEvent(way, init) : new DragEvent(way, init));
    },
    { way, name },
  );
}

test("a conversation with a chosen model, steps and an approval, and finding it again", async (context) => {
  const team = await openWorkshop();
  await team.reconfigure({
    models: { main: team.model.settings(), quick: { ...team.model.settings(), model: "fake-quick" } },
  });
  put(team.shared, "rota.md", ROTA);
  team.model.script = ({ question, results }) => {
    if (/^Give/m.test(question)) return { calls: [write("shared/rota.md", ROTA.replace("Max", "Gus"))] };
    if (!/^Who has/m.test(question)) return "Gus has it now.";
    return results.length > 0 ? ANSWER : { text: "The rota is in shared.", calls: [read("shared/rota.md")] };
  };
  const page = await openCompanion(context, team, {
    at: "/chat",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await shows(page.getByText("What can Foyer do for you?"));
  await inspect(page, "chat-empty");

  await page.getByLabel("Model that answers").selectOption("quick");
  await composer(page).fill("Who has");
  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await composer(page).press("Shift+Enter");
  await page.reload();
  await composer(page).press("Control+End");
  await composer(page).pressSequentially("Monday?");
  await composer(page).press("Enter");
  await shows(log(page).getByRole("cell", { name: "Olga" }));
  expect(team.model.requests).toMatchObject(
    Array(2).fill({ model: "fake-quick", question: expect.stringMatching(/^Who has\nMonday\?$/m) }),
  );
  await shows(log(page).locator("time"));
  await button(page, "Copy").last().click();
  await expect
    .poll(() => page.evaluate("navigator.clipboard.readText()"))
    .toBe(`The rota is in shared.\n\n${ANSWER}`);

  await button(page, /Read a file/).click();
  await shows(log(page).getByText("Tuesday: Olga"));
  await inspect(page, "chat-steps");
  await send(page, "Give Monday to Gus");
  await shows(page.getByRole("article").getByText("+Monday: Gus"));
  await inspect(page, "chat-approval");
  await button(page, "Allow once").click();
  await shows(log(page).getByText("Gus has it now."));
  expect(contentOf(team.shared, "rota.md")).toContain("Gus");

  const before = await log(page).getByRole("button", { name: /rota/ }).allInnerTexts();
  await page.getByRole("link", { name: "New conversation" }).click();
  await shows(page.getByText("What can Foyer do for you?"));
  await page.setViewportSize({ width: 320, height: 640 });
  await button(page, "Conversations").click();
  await inspect(page, "chat-list");
  await page.getByRole("dialog").getByRole("link", { name: "Who has Monday?" }).click();
  await expect.poll(() => log(page).getByRole("button", { name: /rota/ }).allInnerTexts()).toEqual(before);
  expect(before.map((line) => line.split("\n")[0])).toEqual(["Read a file", "Allowed", "Write a file"]);
});

test("an answer is followed unless one scrolls up, outlasts a reload, and can be stopped", async (context) => {
  const team = await openWorkshop();
  const lines = (from: number) => Array.from({ length: 40 }, (_, n) => `Line ${from + n}.\n\n`).join("");
  const [second, third] = [gate(), gate()];
  async function* longAnswer() {
    yield lines(1);
    await second.opened;
    yield lines(41);
    await third.opened;
    yield lines(81);
  }
  team.model.script = ({ question }) => ({ text: question === "count" ? longAnswer() : halfAnAnswer(NEVER) });
  const page = await openCompanion(context, team, { at: "/chat" });
  const line = (number: number) => log(page).getByText(`Line ${number}.`);
  const isInSight = async (number: number) => {
    const [{ y }, below] = [await line(number).boundingBox(), await composer(page).boundingBox()];
    return y > 0 && y < below.y;
  };

  await send(page, "count");
  await expect.poll(() => isInSight(40)).toBe(true);
  await page.reload();
  await expect.poll(() => isInSight(40)).toBe(true);
  await line(1).scrollIntoViewIfNeeded();
  await shows(button(page, "Go to the latest"));
  second.open();
  await shows(line(80));
  expect(await isInSight(1)).toBe(true);
  await button(page, "Go to the latest").click();
  third.open();
  await isGone(button(page, "Stop answering"));
  await expect.poll(() => isInSight(120)).toBe(true);
  expect(await log(page).getByText(/^Line/).count()).toBe(120);

  await send(page, "ramble");
  await shows(log(page).getByText("Half"));
  await button(page, "Stop answering").click();
  await shows(log(page).getByText("Stopped."));
  await expect.poll(() => team.model.open).toBe(0);
  expect(await log(page).getByText("Half").count()).toBe(1);
});

test("a message that was not sent stays with the reason, and one that arrived unconfirmed is not sent twice", async (context) => {
  const team = await openWorkshop({ limits: { messageCharacters: 100, fileMegabytes: 1 } });
  const page = await openCompanion(context, team, { at: "/chat" });
  await shows(page.getByLabel("Model that answers"));

  const long = "word ".repeat(30).trim();
  await send(page, long);
  await shows(page.getByRole("alert").getByText("Not sent. That message has 149 characters"));
  expect(await composer(page).inputValue()).toBe(long);
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "film.mp4", mimeType: "video/mp4", buffer: Buffer.alloc(2 ** 20 + 1) });
  await shows(page.getByRole("alert").getByText("film.mp4 is larger than 1 MB"));
  await inspect(page, "chat-unsent");
  await button(page, "Remove film.mp4").click();

  await page.route("**/api/**", async (route) => {
    if (route.request().url().endsWith("/run")) await route.fetch();
    await route.abort();
  });
  await send(page, "only once");
  await shows(page.getByRole("alert").getByText("Foyer cannot be reached"));
  expect(await composer(page).inputValue()).toBe("only once");
  await page.unrouteAll();
  await page.reload();
  await shows(log(page).getByText("Done."));
  await expect.poll(() => composer(page).inputValue()).toBe("");

  team.model.script = () => ({ status: 403, error: "No credit." });
  await send(page, "and now?");
  await shows(log(page).getByRole("alert").getByText("No credit"));
  expect(team.model.requests.map(({ question }) => question)).toEqual(["only once", "and now?"]);
});

test("a member brings files in three ways, gets files back, sends a command, and hostile text stays text", async (context) => {
  const team = await openWorkshop();
  const page = await openCompanion(context, team, { at: "/chat", as: team.member });
  const planted = `${team.gateway.url}/planted.png`;
  const markup = `<img src="${planted}" onerror="document.title='run'">`;
  put(team.ownFolder(team.member), "totals.csv", "Max,3");
  put(team.ownFolder(team.member), "chart.png", png().content);
  const calls = [read(markup), ...["totals.csv", "chart.png"].map((path) => mcp("file_send", { path }))];
  team.model.script = ({ results }) =>
    results.length > 0 ? `${markup} ![](${planted}) [run](javascript:alert(1))` : { calls };
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));

  await page
    .locator("[type=file]")
    .setInputFiles({ name: "photo.png", mimeType: "image/png", buffer: png().content });
  await bring(page, "paste", "pasted.txt");
  await bring(page, "drop", "dropped.txt");
  await send(page, markup);
  await shows(log(page).getByText("javascript:alert"));
  expect(team.model.requests[0].question).toMatch(/photo\.png.*It came by paste.*It came by drop/s);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download totals.csv").click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toBe("Max,3");
  await button(page, /Read a file/).click();
  await shows(log(page).getByText("Arguments of file_read"));
  const pictures = () =>
    log(page)
      .locator("img")
      .evaluateAll((all) => all.map(({ alt, naturalWidth }) => `${alt} ${naturalWidth}`));
  await expect.poll(pictures).toEqual(["photo.png 1", "chart.png 1"]);
  await inspect(page, "chat-files");
  expect(requested.filter((url) => url.includes("planted"))).toEqual([]);

  await send(page, "/help");
  await shows(log(page).getByText("start a new conversation"));
  await page.setViewportSize({ width: 320, height: 640 });
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await log(page).evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
});

test("a missing integration is connected in the conversation, which then goes on", async (context) => {
  const team = await openTracker();
  team.model.script = ({ question }) =>
    question === "Who am I?" ? { calls: [WHOAMI] } : "You are signed in.";
  const page = await openCompanion(context, team, { at: "/chat" });
  await send(page, "Who am I?");
  const card = page.getByRole("group", { name: "Connect tracker" });
  await card.getByRole("button", { name: "Connect" }).click();
  const link = await card.getByRole("link").getAttribute("href");
  await inspect(page, "chat-connect");

  await team.api.call("finishSignIn", { address: await team.authority.signIn(link, "olga") });
  await shows(log(page).getByText("You are signed in."));
  await button(page, /tracker__whoami/).click();
  await shows(log(page).getByText("olga"));
});

test("a long task shows its checklist, is steered from the composer, approved once, and waits", async (context) => {
  const team = await openTasks();
  const page = await openCompanion(context, team, { at: "/chat" });
  await send(page, "Update the rota");
  const calls = [
    plan({ "Read the rota": "done", "Write it": "doing", "Tell Max": "todo" }),
    read("shared/rota.md"),
  ];
  (await team.asked()).answer({ text: "Let me look.", calls });
  const second = await team.asked();
  await shows(page.getByRole("list", { name: "Checklist" }).getByText("Write it"));
  await shows(page.getByText("Let me look. Working: reading rota.md…"));
  await inspect(page, "chat-progress");

  await send(page, "Make it two files");
  await expect.poll(() => team.gateway.status().turns.queued).toBe(1);
  second.calls(write("shared/rota.md"));
  (await team.asked(/two files$/)).calls(write("shared/a.md"), write("shared/b.md"));
  await shows(page.getByText("Allow writing files in shared?"));
  await inspect(page, "chat-task-approval");
  await button(page, "For this task").click();
  (await team.asked()).calls(write("shared/c.md"), wait("in 2 hours", "ask Max"));
  await shows(page.getByText(/^Waiting for .*\(ask Max\)/));
  expect(["rota", "a", "b", "c"].map((name) => contentOf(team.shared, `${name}.md`))).toEqual([
    undefined,
    "new",
    "new",
    "new",
  ]);

  await button(page, "Stop answering").click();
  await isGone(page.getByText(/^Waiting for/));
});

test("a denial can give its reason", async (context) => {
  const team = await openTasks();
  const page = await openCompanion(context, team, { at: "/chat" });
  await send(page, "Write");
  (await team.asked()).calls(write("shared/a.md"));
  await button(page, "Decline with a reason").click();
  await page.getByRole("textbox", { name: "Reason" }).fill("use the wiki");
  await page.getByRole("dialog").getByRole("button", { name: "Deny" }).click();
  expect((await team.finish()).question).toMatch(/declined.*use the wiki/s);
});
