import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { inspect, isGone, openCompanion, shows } from "../../support/browser.ts";
import { png } from "../../support/team.ts";
import { contentOf, openWorkshop, put } from "../../support/workshop.ts";

test("files are browsed, previewed, downloaded, uploaded and deleted, where a member may", async (context) => {
  const team = await openWorkshop();
  await team.ask({ from: team.member, text: "!new" });
  const own = team.ownFolder(team.member);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="document.title='run'"/>`;
  put(own, "reports/Q3 #1?.md", "# Third quarter\n\n| Region | Sales |\n|-|-|\n| North | 120 |\n");
  put(own, "photo.png", png().content);
  put(own, "logo.svg", svg);
  put(own, "notes.txt", "old");
  for (let number = 1; number <= 51; number++) put(team.shared, `scan ${number}.txt`, "x");
  const page = await openCompanion(context, team, { at: "/files", as: team.member });
  const link = (name) => page.getByRole("main").getByRole("link", { name, exact: true });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");

  await link("photo.png").click();
  await expect.poll(() => dialog.getByRole("img").evaluate((image) => image.naturalWidth)).toBe(1);
  await page.keyboard.press("Escape");
  await link("logo.svg").click();
  await shows(dialog.getByText(svg));
  await page.keyboard.press("Escape");
  await isGone(dialog);
  await inspect(page, "files");

  await link("reports").click();
  await link("Q3 #1?.md").click();
  await page.reload();
  await shows(dialog.getByRole("cell", { name: "North" }));
  await inspect(page, "files-preview");
  const [download] = await Promise.all([page.waitForEvent("download"), button("Download").click()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(contentOf(own, "reports/Q3 #1?.md"));
  await button("Close").click();
  await page.getByRole("navigation", { name: "Path" }).getByRole("link").click();

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button("Upload").click()]);
  await chooser.setFiles(
    ["notes.txt", "价目表.csv"].map((name) => ({ name, mimeType: "text/plain", buffer: Buffer.from("new") })),
  );
  await shows(dialog.getByText("notes.txt is here already"));
  await inspect(page, "files-clash");
  await button("Keep both").click();
  await shows(link("notes (2).txt"));
  expect(["notes.txt", "notes (2).txt", "价目表.csv"].map((name) => contentOf(own, name))).toEqual([
    "old",
    "new",
    "new",
  ]);

  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([new ArrayBuffer(50_000_001)], "film.mov"));
    dropped.items.add(new File([], "empty.txt"));
    dropped.items.add(new File(["dropped"], "notes.txt"));
    return dropped;
  });
  await page.getByRole("region", { name: "Folder" }).dispatchEvent("drop", { dataTransfer });
  await button("Replace it").click();
  await shows(page.getByText("film.mov was not uploaded. A file can have up to 50 MB."));
  await expect
    .poll(() => ["notes.txt", "empty.txt"].map((name) => contentOf(own, name)))
    .toEqual(["dropped", ""]);

  await button("Delete logo.svg").click();
  await button("Delete").click();
  await isGone(link("logo.svg"));
  expect(contentOf(own, "logo.svg")).toBeUndefined();

  await link("Shared with the team").click();
  await button("Show more").click();
  await shows(link("scan 51.txt"));
  expect(await page.getByRole("button", { name: /^(Upload|Delete)/ }).count()).toBe(0);
});

test("an upload that fails after its folder was left still says so", async (context) => {
  const team = await openWorkshop();
  put(team.shared, "notes.txt", "old");
  const page = await openCompanion(context, team, { at: "/files/me/shared/" });
  await shows(page.getByRole("button", { name: "Upload" }));
  await page.route("**/api/**", async (route) => {
    if (route.request().method() !== "GET") {
      await page.getByRole("link", { name: "Permissions" }).click();
      await shows(page.getByRole("heading", { name: "Permissions" }));
    }
    await route.continue();
  });

  await page
    .locator("[type=file]")
    .setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("new") });
  await shows(page.getByText("notes.txt was not uploaded."));
  expect(contentOf(team.shared, "notes.txt")).toBe("old");
});
