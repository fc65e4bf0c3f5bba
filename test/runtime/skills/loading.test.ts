import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SkillDirectory } from "../../../runtime/capabilities/skills/directory.ts";
import { skillsPrompt } from "../../../runtime/capabilities/skills/index.ts";
import { parseSkillFile } from "../../../runtime/capabilities/skills/skill-file.ts";
import { folderOf, skillText } from "./support.ts";

const load = (content: string | Buffer) =>
  new SkillDirectory(folderOf({ "export/SKILL.md": content })).read()[0];
const PLAIN = skillText("export", "导出 a café's sales");
const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each([
  ["a byte order mark", `\ufeff${PLAIN}`],
  ["CRLF", PLAIN.replaceAll("\n", "\r\n")],
  ["UTF-16", utf16(`\ufeff${PLAIN}`)],
  ["UTF-16 without a mark", utf16(PLAIN)],
  ["big-endian UTF-16", utf16(`\ufeff${PLAIN}`).swap16()],
  ["a blank line first", `\n${PLAIN}`],
  ["a folded description", skillText("export", ">-\n  导出 a café's\n  sales")],
  ["a description in quotes", skillText("export", `"导出 a café's sales"`)],
  ["nested metadata", skillText("export", "导出 a café's sales\nmetadata:\n  description: other")],
])("a skill with %s loads", (_, content) => {
  expect(load(content)).toMatchObject({
    description: "导出 a café's sales",
    warnings: [],
    problem: undefined,
  });
});

test.each(["Use when: exporting", "[beta] Exports", '"Sales" exports', "Posts the export to #general"])(
  "the unquoted description `%s` is kept whole",
  (description) => expect(load(skillText("export", description)).description).toBe(description),
);

test.each([
  ["no front matter", "# Export\n\nExports\nsales.\n\nStep one.", "Exports sales.", "no description"],
  ["a heading alone", "# Export sales", "Export sales", "no description"],
  [
    "an over-long description",
    skillText("export", "a".repeat(5000)),
    `${"a".repeat(1023)}…`,
    "cut off at 1,024",
  ],
  ["another name", skillText("import", "Exports"), "Exports", "its folder's name"],
  ["allowed-tools", skillText("export", "Exports\nallowed-tools: Bash"), "Exports", "has no effect"],
])("a skill with %s loads, with a warning", (_, content, description, warning) => {
  expect(load(content)).toMatchObject({
    name: "export",
    description,
    warnings: [expect.stringContaining(warning)],
  });
});

test("what cannot be read is listed with its cause, and the rest work", () => {
  const root = folderOf({
    "binary/SKILL.md": Buffer.from([0x89, 0x50, 0, 0, 0xff]),
    "empty/SKILL.md": "",
    "folder/SKILL.md/a": "",
    "good/skill.md": skillText("good"),
    "huge/SKILL.md": "a".repeat(2 ** 20 + 1),
    "loose.zip": "",
    "nested/nested/SKILL.md": skillText("nested"),
    ".hidden/SKILL.md": skillText("hidden"),
    "README.md": "Our skills",
  });
  symlinkSync(join(root, "good"), join(root, "link"));
  mkdirSync(join(root, "vacant/scripts"), { recursive: true });

  const skills = new SkillDirectory(root).read();
  expect(Object.fromEntries(skills.map(({ name, problem }) => [name, problem]))).toEqual({
    binary: expect.stringContaining("not plain text"),
    empty: expect.stringContaining("is empty"),
    folder: expect.stringContaining("is a folder"),
    good: undefined,
    huge: expect.stringContaining("larger than 1 MB"),
    link: expect.stringContaining("symbolic link"),
    "loose.zip": expect.stringContaining("is no folder"),
    nested: expect.stringContaining("has no SKILL.md"),
  });
  expect(skillsPrompt(skills.filter(({ problem }) => !problem))).toContain(
    "- good (read skill.md): About good",
  );
});

test("the prompt cuts only the longest descriptions, and counts the skills that it leaves out", () => {
  const skills = Array.from({ length: 120 }, (_, index) => ({
    ...load(PLAIN),
    name: `s${index}`,
    description: "~".repeat(index % 2 ? 1024 : 50),
  }));
  const prompt = skillsPrompt(skills);
  expect(prompt).toContain(`- s0: ${"~".repeat(50)}\n- s1: ${"~".repeat(149)}…\n`);
  expect(prompt.match(/[~…]/g)).toHaveLength(10_000);
  expect(prompt).toMatch(/- s99: .*\n\[and 20 more: file_list skills\]$/);
});

test("a skill in Windows-1252 keeps its accents", () => {
  const file = Buffer.from(skillText("export", "Café"), "latin1");
  expect(parseSkillFile(file)).toMatchObject({ description: "Café", warnings: [] });
});
