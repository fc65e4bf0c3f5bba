import { execFileSync } from "node:child_process";
import { zipSync } from "fflate";
import { put } from "../../support/workshop.ts";
import { scratch } from "../shell/harness.ts";

type Files = Record<string, string | Buffer>;

export const skillText = (name: string, description = `About ${name}`, body = `How to ${name}.`) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;

export const REPORT = {
  "SKILL.md": skillText("report"),
  "references/style.md": "Be brief.",
  "scripts/sum.sh": "#!/bin/sh\necho $(($1 + $2))\n",
};

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

export function folderOf(files: Files, root = scratch()): string {
  for (const [path, content] of Object.entries(files)) put(root, path, content);
  return root;
}

/** `options` are fflate's, by path. */
export function zipOf(files: Files, options = {}): Buffer {
  const entries = Object.entries(files).map(([path, content]) => [
    path,
    [Buffer.from(content), options[path] ?? {}],
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

export function repositoryOf(files: Files) {
  const root = scratch();
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Olga", "-c", "user.email=olga@example.com", ...args], {
      cwd: root,
      env,
    })
      .toString()
      .trim();
  function commit(changes: Files): string {
    folderOf(changes, root);
    git("add", ".");
    git("commit", "--quiet", "-m", "Change");
    return git("rev-parse", "HEAD");
  }
  git("init", "--quiet", "--initial-branch=main");
  return { root, env, url: `file://${root}`, git, commit, first: commit(files) };
}
