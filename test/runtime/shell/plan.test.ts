import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandboxProblem } from "../../../runtime/capabilities/shell/probe.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { folderNeed } from "../../../runtime/core/files/folders.ts";
import { needsSandbox } from "../../support/sandbox.ts";
import { openShell, put, scratch } from "./harness.ts";

const saying = (words: string) => expect.objectContaining({ en: expect.stringContaining(words) });

test("the need never names the command, and planning changes nothing", async (context) => {
  await needsSandbox(context);
  const shell = openShell();
  const plan = await shell.plan({ command: "touch a" });
  expect(plan).toMatchObject({ also: [], detail: "$ touch a" });
  expect(plan.need).toEqual({ resource: "" });
  expect(readdirSync(shell.own)).toEqual([]);
});

test("network, folder and write each add a need, and are shown", async (context) => {
  await needsSandbox(context);
  const { plan, folders, repo } = openShell();
  const folder = { kind: "attached", name: "repo", root: repo } as const;
  const { also, detail } = await plan({ command: "a\nb", network: true, folder: "repo", write: true });
  expect(also).toEqual([
    { scope: "shell.network", resource: "", warning: saying("local network") },
    folderNeed("files.read", folder, folders),
    folderNeed("files.write", folder, folders),
  ]);
  expect(detail).toBe("network: true\nfolder: repo\nwrite: true\n$ a\nb");
});

test.each([
  [{ command: "ls", folder: "../repo" }, "one of: shared, repo"],
  [{ command: "a\0b" }, "NUL"],
  [{ command: "é".repeat(60_000) }, "too long"],
])("a call that cannot work is refused (%#)", async (input, reason) => {
  await expect(openShell({ sandbox: false }).plan(input)).rejects.toThrow(reason);
});

test("without bubblewrap the tool is off, and names both remedies", async () => {
  const planned = openShell({ path: scratch() }).plan({ command: "ls" });
  await expect(planned).rejects.toBeInstanceOf(Refusal);
  await expect(planned).rejects.toThrow(/not installed.*install bubblewrap.*sandbox: false/);
});

test("a sandbox that cannot start says why, and only success is remembered", async () => {
  const path = scratch();
  const shell = openShell({ path });
  put(join(path, "bwrap"), "#!/bin/sh\necho 'no namespaces here' >&2; exit 1", 0o755);
  expect(await sandboxProblem(path)).toMatch(/no namespaces here.*sandbox: false/);
  await expect(shell.plan({ command: "ls" })).rejects.toThrow("no namespaces here");

  put(join(path, "bwrap"), "#!/bin/sh\n");
  await shell.plan({ command: "ls" });
  rmSync(join(path, "bwrap"));
  expect(await shell.run("echo on the host")).toContain("Exit code 127");
});

test("opting out runs on the host, and asks every time", async () => {
  const shell = openShell({ sandbox: false, path: "/usr/bin:/bin" });
  const { need } = await shell.plan({ command: "ls" });
  expect(need).toEqual({ resource: "", alwaysAsk: true, warning: saying("no sandbox") });
  expect(await shell.run('pwd; echo "$PATH"; printenv VITEST || echo unset')).toBe(
    `${shell.own}\n/usr/bin:/bin\nunset`,
  );
  expect(await shell.run("false", { folder: "repo" })).toContain(`repo is at ${shell.repo}`);
});

test("an approval for the sandbox does not hold for the host", async (context) => {
  await needsSandbox(context);
  const shell = openShell();
  const { basis } = await shell.plan({ command: "ls" });
  shell.settings.sandbox = false;
  expect((await shell.plan({ command: "ls" })).basis).not.toBe(basis);
});
