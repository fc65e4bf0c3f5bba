// Through the built `foyer` command.
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { textFile } from "../support/files.ts";
import { scratchHome } from "../support/home.ts";
import { filesWith, WORD } from "../support/privacy.ts";
import { runFoyer } from "../support/process.ts";
import { contentOf, openWorkshop, put, read } from "../support/workshop.ts";

async function prepare() {
  const team = await openWorkshop({}, { group: "listen" });
  const scratch = scratchHome();
  onTestFinished(scratch.remove);
  const who = team.address(team.member.id);
  const people = (...args: string[]) => runFoyer(team.home, ["people", ...args]);
  return { team, who, people, out: join(scratch.root, "out") };
}

test("an export has what is the person's, and nothing of anyone else's", async () => {
  const { team, who, people, out } = await prepare();
  const { member: from, owner, group: chat } = team;
  await team.ask({ from, text: "privately 你好", files: [textFile("cv.txt", "my cv")] });
  await team.ask({ from, text: "!remember I like plums" });
  await team.ask({ from, ...team.inGroup, text: "!remember the crew likes pears" });
  await team.work({ from }, read("missing.md"));
  await team.ask({ from: owner, text: `!remember shared: ${WORD}` });
  const line = await team.tell({ from: owner, chat, text: WORD });
  await team.tell({ from, chat, text: "I agree", quote: line });
  await team.tell({ from: owner, chat, files: [textFile("hers.txt", WORD)] });
  await team.tell({ from, chat, files: [textFile("map.txt", "my map")] });
  await team.ask({ from: owner, ...team.inGroup, text: "thanks" });

  const own = team.ownFolder(from);
  const large = randomBytes(3 * 96 * 1024);
  put(own, "deep/large.bin", large);
  put(own, "empty.txt", "");
  put(own.replace("/default/", "/old/"), "earlier.md", "from another workspace");
  symlinkSync(put(team.shared, "plan.md", WORD), join(own, "file-link"));
  symlinkSync(team.shared, join(own, "folder-link"));

  const { code, stdout } = await people("export", who, out);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Wrote 15 files to .*\nLeft out .*file-link: .*\nLeft out .*folder-link: .*\n$/);
  expect(filesWith(out, WORD)).toEqual([]);
  const only = (text: string) => filesWith(out, text).join().replace(/\d+/g, "N");
  expect(only("my cv")).toBe("workspaces/default/files/people/N/inbox/N-cv.txt");
  expect(only("my map")).toBe("groups/N/inbox/N-map.txt");
  expect(only("I agree")).toBe("groups/N.txt");
  expect(only("another workspace")).toBe("workspaces/old/files/people/N/earlier.md");
  expect(only("plums")).toMatch(/^audit.jsonl,workspaces\/default\/memory\/people\//);
  expect(only("pears")).toMatch(/^audit.jsonl,workspaces\/default\/memory\/chats\//);
  expect(contentOf(out, filesWith(out, "privately")[0])).toMatch(
    /Max\n {2}privately 你好\n.*cv.txt.*\n\n.*Foyer\n {2}Done/,
  );
  expect(readFileSync(join(out, filesWith(out, "large.bin")[0])).equals(large)).toBe(true);
  expect(contentOf(out, "README.txt")).toContain(`${who}, "Max", member`);

  const rows = (name: string) =>
    contentOf(out, name)
      .trim()
      .split("\n")
      .map((row) => JSON.parse(row));
  expect(rows("audit.jsonl").at(-1)).toMatchObject({ tool: "file_read", arguments: { path: "missing.md" } });
  expect(rows("usage.jsonl")).toEqual(Array(3).fill(expect.objectContaining({ output_tokens: 7 })));
});

test("an export overwrites nothing, and one that is refused leaves nothing", async () => {
  const { team, who, people, out } = await prepare();
  expect(await people("export", team.address("404404"), out)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("holds nothing"),
  });
  expect(existsSync(out)).toBe(false);

  const file = put(out, "README.txt", "precious");
  for (const target of [out, file, join(file, "below")])
    expect(await people("export", who, target)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Name another"),
    });
  expect([readdirSync(out), contentOf(out, "README.txt")]).toEqual([["README.txt"], "precious"]);
});

test("erase shows what would go, and takes it only when told to", async () => {
  const { team, who, people } = await prepare();
  await team.ask({ from: team.member, text: WORD });
  expect(await people("erase", who)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^This would erase, of "Max".*\n {2}2 messages/),
    stderr: expect.stringContaining("--yes"),
  });
  expect(filesWith(team.home.root, WORD)).not.toEqual([]);
  expect(await people("erase", who, "--yes")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Erased/),
  });
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});
