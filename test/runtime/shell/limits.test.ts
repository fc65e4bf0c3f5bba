import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { needsSandbox } from "../../support/sandbox.ts";
import { appears, isRunning, openShell, put } from "./harness.ts";

beforeEach(needsSandbox);

describe.each([
  { place: "in the sandbox", sandbox: true },
  { place: "on the host", sandbox: false },
])("$place", ({ sandbox }) => {
  /** Leaves a process in the background. In the sandbox it even leaves the process group. */
  function straggler() {
    const marker = randomUUID();
    const script = `trap "" TERM; touch started; tail -f /dev/null; : ${marker}`;
    const command = `${sandbox ? "setsid" : ""} sh -c '${script}' & until [ -e started ]; do :; done`;
    return { command, marker, ended: () => expect.poll(() => isRunning(marker)).toBe(false) };
  }

  test("a failure is a result, with both streams in order", async () => {
    const result = await openShell({ sandbox }).run("echo a; echo b >&2; cat; echo c; exit 3");
    expect(result).toMatch(/^a\nb\nc\n\[Exit code 3\./);
  });

  test("long output keeps its start and its end, and endless output is stopped", async () => {
    const { run } = openShell({ sandbox });
    const result = await run("seq 300000");
    expect(result).toMatch(/^1\n2\n.*\[988,895 bytes left out\].*\n300000$/s);
    expect(result.length).toBeLessThan(1_000_100);
    expect(await run("yes")).toContain("too much output");
  });

  test("a file cannot grow past the limit", async () => {
    const { own, run } = openShell({ sandbox });
    const lastByteAt = (offset: number) =>
      `dd if=/dev/zero of=sparse bs=1 count=1 seek=${offset} conv=notrunc`;
    await run(`${lastByteAt(2 ** 30 - 1)}; ${lastByteAt(2 ** 30)}`);
    expect(statSync(join(own, "sparse")).size).toBe(2 ** 30);
  });

  test("the tree ends when the command exits", async () => {
    const { command, ended } = straggler();
    expect(await openShell({ sandbox }).run(`${command}; echo done`)).toBe("done");
    await ended();
  });

  test("the tree ends on a time-out, which returns the output so far", async () => {
    const { own, run, clock } = openShell({ sandbox });
    const { command, ended } = straggler();
    const result = run(`echo so far; ${command}; wait`);
    await appears(join(own, "started"));
    clock.advance(120_000);
    expect(await result).toMatch(/^so far\n\[Timed out after 120 seconds\./);
    await ended();
  });

  test("the tree ends on abort", async () => {
    const { own, run } = openShell({ sandbox });
    const { command, marker, ended } = straggler();
    const stop = new AbortController();
    const result = run(`${command}; wait`, {}, stop.signal);
    await appears(join(own, "started"));
    expect(isRunning(marker)).toBe(true);
    stop.abort(new Error("stopped"));
    await expect(result).rejects.toThrow("stopped");
    await ended();
  });

  test("the tree ends when Foyer is killed", async () => {
    const { own, home } = openShell();
    const { command, ended } = straggler();
    const args = ["--import", "tsx", join(import.meta.dirname, "one-command.ts")];
    const job = JSON.stringify({ command: `${command}; wait`, sandbox, own, home });
    const foyer = spawn(process.execPath, [...args, job], {
      env: { PATH: process.env.PATH },
      stdio: "ignore",
    });
    onTestFinished(() => void foyer.kill("SIGKILL"));
    await appears(join(own, "started"));
    foyer.kill("SIGKILL");
    await ended();
  });
});

describe("commands side by side", () => {
  const HOLD = "touch holding; until [ -e release ]; do sleep 0.01; done; echo first > order";

  test("those that write in one folder take turns, and a waiting one can be stopped", async () => {
    const { own, run, plan } = openShell();
    const first = run(HOLD);
    await appears(join(own, "holding"));
    const stop = new AbortController();
    const second = (await plan({ command: "touch second" })).run(stop.signal);
    const third = (await plan({ command: "cat order" })).run(new AbortController().signal);
    stop.abort(new Error("stopped"));
    await expect(second).rejects.toThrow("stopped");

    put(join(own, "release"));
    await first;
    expect(await third).toBe("first");
    expect(existsSync(join(own, "second"))).toBe(false);
  });

  test("waiting has an end", async () => {
    const { own, run, clock, settings } = openShell();
    const first = run(HOLD);
    await appears(join(own, "holding"));
    settings.timeoutSeconds = 50;
    const second = run("true");
    await expect.poll(() => clock.isWaiting(50_000)).toBe(true);
    clock.advance(50_000);
    await expect(second).rejects.toThrow("was not run");
    put(join(own, "release"));
    await first;
  });

  test("another chat reads shared while one writes in it", async () => {
    const { shared, run, folders, folder } = openShell();
    const first = run(`cd shared; ${HOLD}`, { folder: "shared", write: true });
    await appears(join(shared, "holding"));
    folders.own = folder("own", "", "other");
    expect(await run("ls shared")).toBe("holding");
    put(join(shared, "release"));
    await first;
  });
});
