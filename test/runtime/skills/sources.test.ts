import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { candidateFrom } from "../../../runtime/capabilities/skills/sources/candidate.ts";
import { serve } from "../../fakes/http.ts";
import { TestClock } from "../../support/clock.ts";
import { needsProgram } from "../../support/sandbox.ts";
import { put } from "../../support/workshop.ts";
import { scratch } from "../shell/harness.ts";
import { folderOf, REPORT, repositoryOf, skillText, under, zipOf } from "./support.ts";

function inspect(from: string | Buffer, more = {}, parts = {}) {
  const given = { clock: new TestClock(), path: process.env.PATH, proxy: () => undefined, ...parts };
  return candidateFrom({ from, ...more }, given, new AbortController().signal);
}

const TWO = { ...under("skills/report", REPORT), "skills/triage/SKILL.md": skillText("triage") };

test("a skill has one hash however it was packed, and another after any change", async () => {
  const { sha256, files } = await inspect(folderOf(REPORT));
  expect(files.map(({ path, content }) => [path, String(content)])).toEqual(Object.entries(REPORT));

  const byWindows = Object.entries(REPORT).map(([path, text]) => [
    `report/${path}`.replaceAll("/", "\\"),
    text,
  ]);
  const packings = [
    zipOf(REPORT, { "SKILL.md": { level: 0 } }),
    zipOf({
      ...under("report-main", REPORT),
      "__MACOSX/report-main/._SKILL.md": "",
      "report-main/.DS_Store": "",
    }),
    zipOf(Object.fromEntries(byWindows)),
    put(scratch(), "report.skill", zipOf({ "report/": "", ...under("report", REPORT) })),
    folderOf({ ...REPORT, ".git/config": "" }),
  ];
  for (const from of packings) expect(await inspect(from)).toMatchObject({ name: "report", sha256 });
  expect((await inspect(zipOf({ ...REPORT, "references/style.md": "Be brief!" }))).sha256).not.toBe(sha256);
});

test("among several skills, one is chosen by its path or its folder's name", async () => {
  const zip = zipOf(under("all-main", TWO));
  await expect(inspect(zip)).rejects.toThrow("the path: all-main/skills/report, all-main/skills/triage");
  await expect(inspect(zip, { path: "other" })).rejects.toThrow("no skill at other");
  for (const path of ["triage", "skills/triage/", "./all-main/skills/triage"])
    expect((await inspect(zip, { path })).files.map((file) => file.path)).toEqual(["SKILL.md"]);
});

test("a name is made fit for a folder, and comes from the source where the skill has none", async () => {
  const nameOf = async (from, more = {}) => (await inspect(from, more)).name;
  expect(await nameOf(zipOf({ "SKILL.md": skillText("../Weekly Report") }))).toBe("weekly-report");
  expect(await nameOf(zipOf({ "周报/skill.md": "Write it." }))).toBe("周报");
  expect(await nameOf(put(scratch(), "notes/SKILL.md", "Write it."))).toBe("notes");
  expect(await nameOf(zipOf(REPORT), { name: "Ours" })).toBe("ours");
  await expect(nameOf(zipOf(REPORT), { name: ".." })).rejects.toThrow("no name");
});

describe("an archive is refused", () => {
  const withFile = (path: string, content: string | Buffer = "x", options = {}) =>
    zipOf({ ...REPORT, [path]: content }, { [path]: options });
  /** Changes a field of the last entry's record. */
  function altered(zip: Buffer, offset: number, value: number): Buffer {
    zip.writeUInt32LE(value, zip.lastIndexOf("PK\x01\x02") + offset);
    return zip;
  }
  const DEFLATED = 8;
  const many = () => Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`f${index}`, ""]));

  test.each([
    ["with a path that climbs", () => withFile("../x"), "no plain path"],
    ["with one that climbs by backslashes", () => withFile("a\\..\\..\\x"), "no plain path"],
    ["with an absolute path", () => withFile("/x"), "no plain path"],
    ["with a link", () => withFile("x", "SKILL.md", { os: 3, attrs: 0o120777 << 16 }), "x is a link"],
    ["with one name twice", () => withFile("skill.md"), "Two things"],
    ["with a file where a folder is", () => withFile("scripts"), "Two things"],
    ["with too many files", () => zipOf({ ...REPORT, ...many() }), "the limit is 2,000"],
    ["that is too large", () => altered(withFile("x"), 24, 50 * 2 ** 20), "more than 50 MB"],
    ["that is larger than it says", () => altered(withFile("x", Buffer.alloc(2 ** 20)), 24, 10), "damaged"],
    ["with a wrong checksum", () => altered(withFile("x"), 16, 0), "damaged"],
    ["with a password", () => altered(withFile("x"), 8, 1 | (DEFLATED << 16)), "has a password"],
    ["that is cut short", () => zipOf(REPORT).subarray(0, -12), "damaged"],
    ["that is empty", () => Buffer.alloc(0), "no zip file"],
    ["without a skill", () => zipOf({ "README.md": "Hi" }), "no SKILL.md"],
  ])("%s", (_, zip, cause) => expect(inspect(zip())).rejects.toThrow(cause));
});

test("a folder that is missing, or holds a link, is refused", async () => {
  const folder = folderOf(REPORT);
  await expect(inspect(join(folder, "other"))).rejects.toThrow("cannot be read (ENOENT)");
  symlinkSync("references", join(folder, "more"));
  await expect(inspect(folder)).rejects.toThrow("more is a link");
});

describe("git", () => {
  beforeEach((context) => void needsProgram(context, "git"));

  /** Git's own server, behind a password. */
  async function host({ root, env }) {
    const server = await serve((request, response, body) => {
      if (request.headers.authorization !== `Basic ${btoa("olga:hunter2")}`)
        return response.writeHead(401, { "www-authenticate": "Basic" }).end();
      const { pathname, search } = new URL(request.url, server.url);
      const cgi = {
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: "1",
        PATH_INFO: pathname.replace("/team/skills", "/.git"),
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
      };
      const { stdout } = spawnSync("git", ["http-backend"], { env: { ...env, ...cgi }, input: body });
      response.setHeader("content-type", /Content-Type: (.*)/.exec(String(stdout))[1]);
      response.end(stdout.subarray(stdout.indexOf("\r\n\r\n") + 4));
    });
    onTestFinished(server.close);
    return server.url;
  }

  test("gives the newest commit, or the tag or commit that is named", async () => {
    const { url, git, commit, first } = repositoryOf(REPORT);
    git("tag", "-a", "v1", "-m", "One");
    const second = commit({ "SKILL.md": skillText("report", "Newer") });

    expect(await inspect(url)).toMatchObject({ commit: second, description: "Newer" });
    const pinned = { commit: first, sha256: (await inspect(folderOf(REPORT))).sha256 };
    expect(await inspect(url, { ref: first })).toMatchObject(pinned);
    expect(await inspect(`git+${url}#v1`)).toMatchObject(pinned);
    await expect(inspect(url, { ref: "v2" })).rejects.toThrow("could not fetch v2");
  });

  test("over HTTP takes the address of a folder's page, never prompts, and repeats no password", async () => {
    const url = await host(repositoryOf(TWO));
    const as = (password: string) => `${url.replace("//", `//olga:${password}@`)}/team/skills`;

    for (const page of ["/tree/main/skills/triage", "/-/blob/main/skills/triage/SKILL.md?plain=1"])
      expect(await inspect(as("hunter2") + page)).toMatchObject({
        name: "triage",
        source: `${url}/team/skills`,
      });
    await expect(inspect(`${url}/team/skills`)).rejects.toThrow("prompts disabled");
    await expect(inspect(as("hunter3"))).rejects.toThrow(/^(?!.*hunter3).*Authentication failed/);
  });

  test("refuses a skill with a link or a submodule, and minds none beside it", async () => {
    const { root, url, git, commit, first } = repositoryOf({ ...TWO, "plain/SKILL.md": skillText("plain") });
    symlinkSync("SKILL.md", join(root, "skills/triage/README.md"));
    commit({});
    git("update-index", "--add", "--cacheinfo", `160000,${first},skills/report/vendor`);
    git("commit", "--quiet", "-m", "Add a submodule");

    await expect(inspect(url, { path: "triage" })).rejects.toThrow("README.md is a link");
    await expect(inspect(url, { path: "report" })).rejects.toThrow("vendor is a submodule");
    expect((await inspect(url, { path: "plain" })).name).toBe("plain");
  });

  test("is never started for another transport, or for what could pass for an option", async () => {
    const noGit = { path: scratch() };
    for (const from of [
      "ext::true",
      "--version",
      "ssh://git.invalid/a",
      "git@git.invalid:a/b",
      "some/folder",
    ])
      await expect(inspect(from, {}, noGit), from).rejects.toThrow("starts with https://");
    const { url } = repositoryOf(REPORT);
    for (const ref of ["--version", "main:other", "+main"])
      await expect(inspect(url, { ref }, noGit), ref).rejects.toThrow("The ref must be");
    await expect(inspect(url, {}, noGit)).rejects.toThrow("git is not installed");
  });

  test("gives up on a server that stays silent", async () => {
    const clock = new TestClock();
    const server = await serve(() => clock.advance(180_000));
    onTestFinished(server.close);
    await expect(inspect(`${server.url}/a.git`, {}, { clock })).rejects.toThrow(
      "Timed out after 180 seconds",
    );
  });
});
